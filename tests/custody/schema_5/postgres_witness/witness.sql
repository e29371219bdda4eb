--
-- PostgreSQL database dump
--

\restrict hzTdVfhoz9TZ0jzIlcnMNNGhutZb1W6kSQhuQuVniHkGrH7pHw7Z3jcfBcOWAlV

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
ALTER TABLE IF EXISTS ONLY public.version_number DROP CONSTRAINT IF EXISTS version_number_pkey;
ALTER TABLE IF EXISTS ONLY public.mark DROP CONSTRAINT IF EXISTS mark_pkey;
ALTER TABLE IF EXISTS ONLY public.last_event DROP CONSTRAINT IF EXISTS last_event_pkey;
ALTER TABLE IF EXISTS ONLY public.identity DROP CONSTRAINT IF EXISTS identity_pkey;
ALTER TABLE IF EXISTS ONLY public.closed_approval DROP CONSTRAINT IF EXISTS closed_approval_pkey;
DROP TABLE IF EXISTS public.witness_migration;
DROP TABLE IF EXISTS public.version_number;
DROP TABLE IF EXISTS public.mark;
DROP TABLE IF EXISTS public.last_event;
DROP TABLE IF EXISTS public.identity;
DROP TABLE IF EXISTS public.closed_approval;
SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: closed_approval; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.closed_approval (
    id bigint NOT NULL
);


--
-- Name: identity; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.identity (
    only_row boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    replaces bytea NOT NULL,
    retired boolean NOT NULL,
    CONSTRAINT identity_only_row_check CHECK (only_row)
);


--
-- Name: last_event; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.last_event (
    only_row boolean DEFAULT true NOT NULL,
    number bigint NOT NULL,
    CONSTRAINT last_event_number_check CHECK ((number > 0)),
    CONSTRAINT last_event_only_row_check CHECK (only_row)
);


--
-- Name: mark; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.mark (
    fingerprint bytea NOT NULL,
    key_binding bytea CONSTRAINT mark_binding_not_null NOT NULL,
    next_leaf bigint NOT NULL,
    leaf_limit bigint NOT NULL,
    state smallint NOT NULL,
    last_grant bigint DEFAULT 0 NOT NULL,
    floor bigint DEFAULT 0 NOT NULL,
    attempt bigint DEFAULT 0 NOT NULL,
    finished boolean DEFAULT false NOT NULL,
    written_off boolean DEFAULT false NOT NULL,
    range_end bigint DEFAULT 0 NOT NULL,
    anchored boolean DEFAULT false NOT NULL,
    attempt_tagged boolean DEFAULT false NOT NULL,
    CONSTRAINT mark_binding_check CHECK ((length(key_binding) = 32)),
    CONSTRAINT mark_fingerprint_check CHECK ((length(fingerprint) = 32)),
    CONSTRAINT mark_floor_check CHECK ((floor >= 0)),
    CONSTRAINT mark_last_grant_check CHECK ((last_grant >= 0)),
    CONSTRAINT mark_leaf_limit_check CHECK ((leaf_limit >= 0)),
    CONSTRAINT mark_next_leaf_check CHECK ((next_leaf >= 0)),
    CONSTRAINT mark_range_end_check CHECK ((range_end >= 0)),
    CONSTRAINT mark_state_check CHECK (((state >= 0) AND (state <= 3)))
)
WITH (fillfactor='50');


--
-- Name: version_number; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.version_number (
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    fingerprint bytea NOT NULL,
    CONSTRAINT version_number_fingerprint_check CHECK ((length(fingerprint) = 32)),
    CONSTRAINT version_number_version_check CHECK ((version > 0))
);


--
-- Name: witness_migration; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.witness_migration (
    version integer NOT NULL,
    applied timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Data for Name: closed_approval; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.closed_approval (id) FROM stdin;
5930315357892292387
4598625929340086351
6914297122820544993
\.


--
-- Data for Name: identity; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.identity (only_row, id, replaces, retired) FROM stdin;
t	3486806080643521849	\\x	f
\.


--
-- Data for Name: last_event; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.last_event (only_row, number) FROM stdin;
t	23
\.


--
-- Data for Name: mark; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.mark (fingerprint, key_binding, next_leaf, leaf_limit, state, last_grant, floor, attempt, finished, written_off, range_end, anchored, attempt_tagged) FROM stdin;
\\xe9c007b0bd61579e3fd42225d66787e9cfa6c3add754549eab11d8a335e1e8e1	\\x2d9cb6d8848dda5373413e94efd9701cbd14dcced65c7b88dccf30c1bdfb58df	2	32	1	0	0	7256367467387055111	t	f	9	f	t
\\x81211f6954aefd89594421126a00ff547a71c7401a8b6f6bf3744afe7c53a8b3	\\x8049937070c686f1677dd919c38199de54eded0a73e7cfd4963fa2853f815e29	1	32	1	0	0	3995977106441784634	t	f	0	f	t
\\x00a11993d0d33bf932d3fa40e3b09e2ff321693b4bd3f402faefa4023acfad16	\\xdea59b96d77cbdf5aff9fcec2e56782dc817bbbbc295a24b6f9fed150e87c0b1	3	32	1	0	0	5940457650337761935	t	f	0	f	t
\\x71bb747a38d7a9a1ec42bd97ddef3d50b56a4e1a26fce762d61a865489c4e288	\\xbc189552dfe6c9100295e63a257158c3e05d6b74deb17357932b2ae8fcd40bc3	1	4611686018427387904	1	0	0	8945906256882614101	t	f	0	f	t
\\x4db7c2286fb83bc568522ba805a3ddf92577526fecef855336c269eedfa632f6	\\x662735b470ad279900721ce7130a91a9655b0566ee7285d78a801489d1347256	0	32	1	0	0	256513223816209713	t	f	0	f	t
\\xfa25c4adf7995b1cc6074c14f5e44f97535823a5d728c4c301278c2152c2fcb7	\\x0a13d90fd22d00de6b9b81587a8fa05edb00d8b1c1ba17d7bf9a1c02addedf34	9	32	1	0	0	7683810582732662174	t	f	0	f	t
\\x37922ff1e99d3f18b91f6bf8ea849d4a67f4d189a3a72e5bc817560c4b0ab343	\\x5e2b07d981232ca510cfeb4776cfffafb19e4ee252174b0248deb2562d14e201	1	32	2	0	0	5507253554251084952	t	f	0	f	t
\\x8c846a6f3c38634329c7f739945c9419192f1992cc9c9b945e851501e78cbcdf	\\x7a5224817adf6017a79d5de40c422f9fbc37a0b0e31e772aacba4a30061c412f	1	32	3	0	0	1408125299563976110	t	f	0	f	t
\.


--
-- Data for Name: version_number; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.version_number (name, version, fingerprint) FROM stdin;
k	1	\\x00a11993d0d33bf932d3fa40e3b09e2ff321693b4bd3f402faefa4023acfad16
retired	1	\\x8c846a6f3c38634329c7f739945c9419192f1992cc9c9b945e851501e78cbcdf
retired	2	\\x37922ff1e99d3f18b91f6bf8ea849d4a67f4d189a3a72e5bc817560c4b0ab343
retired	3	\\x4db7c2286fb83bc568522ba805a3ddf92577526fecef855336c269eedfa632f6
guarded	1	\\x81211f6954aefd89594421126a00ff547a71c7401a8b6f6bf3744afe7c53a8b3
stateless	1	\\x71bb747a38d7a9a1ec42bd97ddef3d50b56a4e1a26fce762d61a865489c4e288
given	1	\\xfa25c4adf7995b1cc6074c14f5e44f97535823a5d728c4c301278c2152c2fcb7
received	1	\\xe9c007b0bd61579e3fd42225d66787e9cfa6c3add754549eab11d8a335e1e8e1
\.


--
-- Data for Name: witness_migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.witness_migration (version, applied) FROM stdin;
1	2026-12-31 05:37:51.479542+00
2	2026-12-31 05:37:51.479542+00
3	2026-12-31 05:37:51.479542+00
4	2026-12-31 05:37:51.479542+00
\.


--
-- Name: closed_approval closed_approval_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.closed_approval
    ADD CONSTRAINT closed_approval_pkey PRIMARY KEY (id);


--
-- Name: identity identity_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.identity
    ADD CONSTRAINT identity_pkey PRIMARY KEY (only_row);


--
-- Name: last_event last_event_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.last_event
    ADD CONSTRAINT last_event_pkey PRIMARY KEY (only_row);


--
-- Name: mark mark_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.mark
    ADD CONSTRAINT mark_pkey PRIMARY KEY (fingerprint);


--
-- Name: version_number version_number_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.version_number
    ADD CONSTRAINT version_number_pkey PRIMARY KEY (name, version);


--
-- Name: witness_migration witness_migration_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.witness_migration
    ADD CONSTRAINT witness_migration_pkey PRIMARY KEY (version);


--
-- PostgreSQL database dump complete
--

\unrestrict hzTdVfhoz9TZ0jzIlcnMNNGhutZb1W6kSQhuQuVniHkGrH7pHw7Z3jcfBcOWAlV

