--
-- PostgreSQL database dump
--

\restrict Q9ZPmgCvdzE8ZLZllgsyCgwAbAQuGlCPITHFSHYDKpYD3jLhmSWjPX7F3puhAkh

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

ALTER TABLE IF EXISTS ONLY public.witness_migration DROP CONSTRAINT IF EXISTS witness_migration_pkey;
ALTER TABLE IF EXISTS ONLY public.mark DROP CONSTRAINT IF EXISTS mark_pkey;
DROP TABLE IF EXISTS public.witness_migration;
DROP TABLE IF EXISTS public.mark;
SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: mark; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.mark (
    fingerprint bytea NOT NULL,
    binding bytea NOT NULL,
    next_leaf bigint NOT NULL,
    leaf_limit bigint NOT NULL,
    state smallint NOT NULL,
    CONSTRAINT mark_binding_check CHECK ((length(binding) = 32)),
    CONSTRAINT mark_fingerprint_check CHECK ((length(fingerprint) = 32)),
    CONSTRAINT mark_leaf_limit_check CHECK ((leaf_limit >= 0)),
    CONSTRAINT mark_next_leaf_check CHECK ((next_leaf >= 0)),
    CONSTRAINT mark_state_check CHECK (((state >= 0) AND (state <= 3)))
)
WITH (fillfactor='50');


--
-- Name: witness_migration; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.witness_migration (
    version integer NOT NULL,
    applied timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Data for Name: mark; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.mark (fingerprint, binding, next_leaf, leaf_limit, state) FROM stdin;
\\xa172a90853f78c3640f0616fb2182b4f3224e7a190c4a908828a021b3f429b90	\\xd6534004b564e50dc39ef0707e9edab5c066d08c63abbbe82231081956d4f713	32768	1048576	1
\\xb04e0720dfaa107240d39434a26206ad29223dca0078087e38c814f5e4ff767d	\\xc0002ca42d1fee2d5ba62d83324725e24bab27c512924a5d93c966ef4a260caa	0	32	2
\\x8e6a8665111b424cc0eb89ccf23f6b5f64241bb2e56a0d26c5ad468fe1efe1a0	\\x7bf51749f8edbb1d553127774025b36cd31730245fffc1a2431fbb1dbea6643d	0	32	3
\\x95bf8fed2d9a0c09aa97eb685e3502df5bb4abd1da74abc144ce8cbae78240c2	\\xbb8e3b57a4ede0673908e8a49a4cffa414eb78e2b03c3afe2829460df39ae9eb	36	1024	1
\.


--
-- Data for Name: witness_migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.witness_migration (version, applied) FROM stdin;
1	2026-12-25 07:17:33.057667+00
\.


--
-- Name: mark mark_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.mark
    ADD CONSTRAINT mark_pkey PRIMARY KEY (fingerprint);


--
-- Name: witness_migration witness_migration_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.witness_migration
    ADD CONSTRAINT witness_migration_pkey PRIMARY KEY (version);


--
-- PostgreSQL database dump complete
--

\unrestrict Q9ZPmgCvdzE8ZLZllgsyCgwAbAQuGlCPITHFSHYDKpYD3jLhmSWjPX7F3puhAkh

