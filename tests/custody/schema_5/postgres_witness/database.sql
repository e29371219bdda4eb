--
-- PostgreSQL database dump
--

\restrict 5eE6UMuvxrGGux5CSzyZv6Ia67h8TeHF9OYP81QA8fYaP1F8LXJmx6D8eBVLLFw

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

ALTER TABLE IF EXISTS ONLY public.tree_part DROP CONSTRAINT IF EXISTS tree_part_key_layer_tree_fkey;
ALTER TABLE IF EXISTS ONLY public.tree DROP CONSTRAINT IF EXISTS tree_key_fkey;
ALTER TABLE IF EXISTS ONLY public.pin DROP CONSTRAINT IF EXISTS pin_key_fkey;
ALTER TABLE IF EXISTS ONLY public.key_version DROP CONSTRAINT IF EXISTS key_version_name_fkey;
DROP INDEX IF EXISTS public.ledger_retry;
DROP INDEX IF EXISTS public.key_version_pending;
DROP INDEX IF EXISTS public.approval_open;
ALTER TABLE IF EXISTS ONLY public.tree DROP CONSTRAINT IF EXISTS tree_pkey;
ALTER TABLE IF EXISTS ONLY public.tree_part DROP CONSTRAINT IF EXISTS tree_part_pkey;
ALTER TABLE IF EXISTS ONLY public.tree_draft DROP CONSTRAINT IF EXISTS tree_draft_pkey;
ALTER TABLE IF EXISTS ONLY public.site_key DROP CONSTRAINT IF EXISTS site_key_pkey;
ALTER TABLE IF EXISTS ONLY public.signing_key DROP CONSTRAINT IF EXISTS signing_key_pkey;
ALTER TABLE IF EXISTS ONLY public.record_key DROP CONSTRAINT IF EXISTS record_key_pkey;
ALTER TABLE IF EXISTS ONLY public.quota DROP CONSTRAINT IF EXISTS quota_pkey;
ALTER TABLE IF EXISTS ONLY public.pin DROP CONSTRAINT IF EXISTS pin_pkey;
ALTER TABLE IF EXISTS ONLY public.lost_number DROP CONSTRAINT IF EXISTS lost_number_pkey;
ALTER TABLE IF EXISTS ONLY public.ledger DROP CONSTRAINT IF EXISTS ledger_pkey;
ALTER TABLE IF EXISTS ONLY public.ledger_note DROP CONSTRAINT IF EXISTS ledger_note_pkey;
ALTER TABLE IF EXISTS ONLY public.leaf_range DROP CONSTRAINT IF EXISTS leaf_range_pkey;
ALTER TABLE IF EXISTS ONLY public.key_version DROP CONSTRAINT IF EXISTS key_version_pkey;
ALTER TABLE IF EXISTS ONLY public.key_version DROP CONSTRAINT IF EXISTS key_version_name_version_key;
ALTER TABLE IF EXISTS ONLY public.key_version DROP CONSTRAINT IF EXISTS key_version_fingerprint_key;
ALTER TABLE IF EXISTS ONLY public.installation DROP CONSTRAINT IF EXISTS installation_pkey;
ALTER TABLE IF EXISTS ONLY public.event DROP CONSTRAINT IF EXISTS event_pkey;
ALTER TABLE IF EXISTS ONLY public.database_migration DROP CONSTRAINT IF EXISTS database_migration_pkey;
ALTER TABLE IF EXISTS ONLY public.approved_promotion DROP CONSTRAINT IF EXISTS approved_promotion_pkey;
ALTER TABLE IF EXISTS ONLY public.approval DROP CONSTRAINT IF EXISTS approval_pkey;
DROP TABLE IF EXISTS public.tree_part;
DROP TABLE IF EXISTS public.tree_draft;
DROP TABLE IF EXISTS public.tree;
DROP TABLE IF EXISTS public.site_key;
DROP TABLE IF EXISTS public.signing_key;
DROP TABLE IF EXISTS public.record_key;
DROP TABLE IF EXISTS public.quota;
DROP TABLE IF EXISTS public.pin;
DROP TABLE IF EXISTS public.lost_number;
DROP TABLE IF EXISTS public.ledger_note;
DROP TABLE IF EXISTS public.ledger;
DROP TABLE IF EXISTS public.leaf_range;
DROP TABLE IF EXISTS public.key_version;
DROP TABLE IF EXISTS public.installation;
DROP TABLE IF EXISTS public.event;
DROP TABLE IF EXISTS public.database_migration;
DROP TABLE IF EXISTS public.approved_promotion;
DROP TABLE IF EXISTS public.approval;
DROP FUNCTION IF EXISTS public.record_batch(version_id bigint, leaves bigint[], spans bigint[], kinds bigint[], digests bytea[], retry_keys bytea[], callers text[], times timestamp with time zone[], tags bytea[], new_next_leaf bigint, new_state_tag bytea);
DROP FUNCTION IF EXISTS public.lock_for_batch(version_id bigint, retry_keys bytea[]);
--
-- Name: lock_for_batch(bigint, bytea[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.lock_for_batch(version_id bigint, retry_keys bytea[]) RETURNS TABLE(id bigint, name text, version integer, fingerprint bytea, algorithm text, state smallint, next_leaf bigint, leaf_limit bigint, advance_step bigint, state_tag bytea, skipped bigint, created timestamp with time zone, progress double precision, generation_failure text, has_secret boolean, leased boolean, in_step_at timestamp with time zone, witnessed_leaf bigint, primary_version integer, max_signatures bigint, reserve bigint, successor_at integer, auto_promote boolean, exportable boolean, anchored boolean, range_end bigint, elsewhere bigint, witness_id bigint, has_retries boolean)
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
  PERFORM FROM key_version v WHERE v.id = version_id FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN; END IF;
  RETURN QUERY SELECT
    v.id, v.name, v.version, v.fingerprint, v.algorithm, v.state,
    v.next_leaf, v.leaf_limit, v.advance_step, v.state_tag, v.skipped,
    v.created, v.progress, v.generation_failure, v.wrapped_secret <> '',
    v.leased_until > now(), v.in_step_at, v.witnessed_leaf, k.primary_version,
    k.max_signatures, k.reserve, k.successor_at, k.auto_promote,
    v.exportable, k.anchored, v.range_end, v.elsewhere,
    i.witness_id,
    -- Without "+ 0", the plan could go by the primary key, through all of the version's rows.
    EXISTS (SELECT FROM ledger l WHERE l.retry_key = ANY (retry_keys) AND l.key + 0 = version_id)
  FROM key_version v JOIN signing_key k ON k.name = v.name, installation i WHERE v.id = version_id;
END $$;


--
-- Name: record_batch(bigint, bigint[], bigint[], bigint[], bytea[], bytea[], text[], timestamp with time zone[], bytea[], bigint, bytea); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.record_batch(version_id bigint, leaves bigint[], spans bigint[], kinds bigint[], digests bytea[], retry_keys bytea[], callers text[], times timestamp with time zone[], tags bytea[], new_next_leaf bigint, new_state_tag bytea) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$ BEGIN
  INSERT INTO ledger (key, leaf, span, kind, digest, retry_key, caller, at, tag)
  SELECT version_id, unnest(leaves), unnest(spans), unnest(kinds), unnest(digests),
    nullif(unnest(retry_keys), ''), unnest(callers), unnest(times), unnest(tags);
  UPDATE key_version SET next_leaf = new_next_leaf, state_tag = new_state_tag WHERE id = version_id;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: approval; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.approval (
    id bigint NOT NULL,
    binding bytea NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    fingerprint bytea NOT NULL,
    algorithm text NOT NULL,
    method text NOT NULL,
    detail text NOT NULL,
    digest bytea NOT NULL,
    requester bytea NOT NULL,
    labels bytea NOT NULL,
    context bytea NOT NULL,
    prehash text NOT NULL,
    content_hash bytea NOT NULL,
    witness_id bigint NOT NULL,
    opened timestamp with time zone NOT NULL,
    expires timestamp with time zone NOT NULL,
    stage smallint NOT NULL,
    approvers bytea NOT NULL,
    denier bytea NOT NULL,
    tag bytea NOT NULL,
    content bytea,
    CONSTRAINT approval_stage_check CHECK (((stage >= 0) AND (stage <= 2)))
);


--
-- Name: approved_promotion; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.approved_promotion (
    name text NOT NULL COLLATE pg_catalog."C",
    approvers bytea NOT NULL,
    tag bytea NOT NULL
);


--
-- Name: database_migration; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.database_migration (
    version integer NOT NULL,
    applied timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: event; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event (
    number bigint NOT NULL,
    span bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    method text NOT NULL,
    caller text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    detail text NOT NULL,
    approval_id bigint NOT NULL,
    approvers bytea NOT NULL,
    labels bytea NOT NULL,
    tag bytea NOT NULL,
    CONSTRAINT event_number_check CHECK ((number > 0)),
    CONSTRAINT event_span_check CHECK ((span > 0))
);


--
-- Name: installation; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.installation (
    only_row boolean DEFAULT true NOT NULL,
    kek_id bytea NOT NULL,
    witness_id bigint DEFAULT 0 NOT NULL,
    replaced_witnesses bytea DEFAULT '\x'::bytea NOT NULL,
    set_aside_witnesses bytea DEFAULT '\x'::bytea NOT NULL,
    swept_at timestamp with time zone,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);


--
-- Name: key_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.key_version (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    fingerprint bytea NOT NULL,
    algorithm text NOT NULL,
    state smallint NOT NULL,
    next_leaf bigint NOT NULL,
    leaf_limit bigint NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    created timestamp with time zone DEFAULT now() NOT NULL,
    public_key bytea NOT NULL,
    kek_id bytea NOT NULL,
    wrapped_secret bytea NOT NULL,
    wrapped_tag_key bytea NOT NULL,
    last_signature bytea NOT NULL,
    progress double precision DEFAULT 0 NOT NULL,
    leased_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    generation_failure text DEFAULT ''::text CONSTRAINT key_version_failure_not_null NOT NULL,
    advance_step bigint DEFAULT 1 NOT NULL,
    state_tag bytea,
    in_step_at timestamp with time zone,
    witnessed_leaf bigint DEFAULT 0 NOT NULL,
    exportable boolean DEFAULT false NOT NULL,
    range_end bigint DEFAULT 0 NOT NULL,
    elsewhere bigint DEFAULT 0 NOT NULL,
    CONSTRAINT key_version_advance_step_check CHECK ((advance_step > 0)),
    CONSTRAINT key_version_fingerprint_check CHECK ((length(fingerprint) = 32)),
    CONSTRAINT key_version_leaf_limit_check CHECK ((leaf_limit >= 0)),
    CONSTRAINT key_version_next_leaf_check CHECK ((next_leaf >= 0)),
    CONSTRAINT key_version_range_end_check CHECK ((range_end >= 0)),
    CONSTRAINT key_version_state_check CHECK (((state >= 0) AND (state <= 3))),
    CONSTRAINT key_version_version_check CHECK ((version > 0))
)
WITH (fillfactor='50');


--
-- Name: leaf_range; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.leaf_range (
    key bigint NOT NULL,
    first bigint NOT NULL,
    received boolean NOT NULL,
    span bigint NOT NULL,
    site bytea NOT NULL,
    package bytea NOT NULL,
    at timestamp with time zone NOT NULL,
    tag bytea NOT NULL,
    CONSTRAINT leaf_range_first_check CHECK ((first >= 0)),
    CONSTRAINT leaf_range_span_check CHECK ((span > 0))
);


--
-- Name: ledger; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger (
    key bigint NOT NULL,
    leaf bigint NOT NULL,
    span bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    kind smallint NOT NULL,
    digest bytea NOT NULL,
    retry_key bytea,
    caller text NOT NULL,
    tag bytea NOT NULL,
    CONSTRAINT ledger_leaf_check CHECK ((leaf >= 0)),
    CONSTRAINT ledger_span_check CHECK ((span > 0))
);


--
-- Name: ledger_note; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_note (
    key bigint NOT NULL,
    leaf bigint NOT NULL,
    labels bytea NOT NULL,
    approvers bytea NOT NULL
);


--
-- Name: lost_number; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.lost_number (
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    fingerprint bytea NOT NULL,
    CONSTRAINT lost_number_fingerprint_check CHECK ((length(fingerprint) = 32)),
    CONSTRAINT lost_number_version_check CHECK ((version > 0))
);


--
-- Name: pin; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pin (
    key bigint NOT NULL,
    layer integer NOT NULL,
    tree bigint NOT NULL,
    root bytea NOT NULL,
    tag bytea NOT NULL
);


--
-- Name: quota; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.quota (
    name text NOT NULL COLLATE pg_catalog."C",
    caller text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    used bigint NOT NULL
);


--
-- Name: record_key; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.record_key (
    only_row boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    kek_id bytea NOT NULL,
    wrapped_key bytea NOT NULL,
    CONSTRAINT record_key_only_row_check CHECK (only_row)
);


--
-- Name: signing_key; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.signing_key (
    name text NOT NULL COLLATE pg_catalog."C",
    primary_version integer DEFAULT 1 NOT NULL,
    max_signatures bigint,
    reserve bigint NOT NULL,
    successor_at integer NOT NULL,
    auto_promote boolean NOT NULL,
    anchored boolean DEFAULT false NOT NULL,
    CONSTRAINT signing_key_max_signatures_check CHECK ((max_signatures > 0)),
    CONSTRAINT signing_key_reserve_check CHECK ((reserve >= 0)),
    CONSTRAINT signing_key_successor_at_check CHECK (((successor_at >= 0) AND (successor_at <= 100)))
);


--
-- Name: site_key; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.site_key (
    only_row boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    kek_id bytea NOT NULL,
    wrapped_key bytea NOT NULL,
    CONSTRAINT site_key_only_row_check CHECK (only_row)
);


--
-- Name: tree; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tree (
    key bigint NOT NULL,
    layer integer NOT NULL,
    tree bigint NOT NULL,
    endorsement bytea,
    tag bytea,
    leased_until timestamp with time zone
);


--
-- Name: tree_draft; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tree_draft (
    key bigint NOT NULL,
    layer integer NOT NULL,
    tree bigint NOT NULL,
    computation integer NOT NULL,
    start bigint NOT NULL,
    nodes bytea NOT NULL,
    tag bytea NOT NULL
);
ALTER TABLE ONLY public.tree_draft ALTER COLUMN nodes SET STORAGE EXTERNAL;


--
-- Name: tree_part; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tree_part (
    key bigint NOT NULL,
    layer integer NOT NULL,
    tree bigint NOT NULL,
    part integer NOT NULL,
    nodes bytea NOT NULL
);
ALTER TABLE ONLY public.tree_part ALTER COLUMN nodes SET STORAGE EXTERNAL;


--
-- Data for Name: approval; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.approval (id, binding, name, version, fingerprint, algorithm, method, detail, digest, requester, labels, context, prehash, content_hash, witness_id, opened, expires, stage, approvers, denier, tag, content) FROM stdin;
5930315357892292387	\\x72c972a781bce5e40379062d529da9968d0e186dac492b907cac3f59ef42bd43	guarded	1	\\x81211f6954aefd89594421126a00ff547a71c7401a8b6f6bf3744afe7c53a8b3	LMS-SHA256_M32_H5_W2	Sign		\\x2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	\\x6369	\\x000772656c656173650003322e30	\\x		\\x2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	3486806080643521849	2026-12-31 05:37:54.883662+00	2027-01-30 05:37:54.883662+00	1	\\x0005616c696365	\\x	\\x1296490c42e629d43f1307f7c6af0cc1	\N
4598625929340086351	\\x2c7e259c17395bb584db018f8007c558d7848bf3490a291f982f30459f72c374	guarded	1	\\x81211f6954aefd89594421126a00ff547a71c7401a8b6f6bf3744afe7c53a8b3	LMS-SHA256_M32_H5_W2	Sign		\\x62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	\\x6369	\\x	\\x		\\x62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	3486806080643521849	2026-12-31 05:37:55.358689+00	2027-01-30 05:37:55.358689+00	2	\\x	\\x616c696365	\\xcee0121a05cda4c62ad5654cd20ea90d	\N
6914297122820544993	\\x83d9c96b64173d8e9e16d66c4416961e6660afed296caa833ce0e1383b545bcf	guarded	0	\\x81211f6954aefd89594421126a00ff547a71c7401a8b6f6bf3744afe7c53a8b3	LMS-SHA256_M32_H5_W2	UpdateKey	reserve=30 auto_promote=true	\\x	\\x61646d696e	\\x	\\x		\\x	3486806080643521849	2026-12-31 05:37:55.717595+00	2027-01-30 05:37:55.717595+00	1	\\x0005616c696365	\\x	\\x2994744e547d484230e3b0c427ab9d7f	\N
\.


--
-- Data for Name: approved_promotion; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.approved_promotion (name, approvers, tag) FROM stdin;
guarded	\\x0005616c696365	\\x20c3b9b920e3cd581908bb57c689a5b3
\.


--
-- Data for Name: database_migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.database_migration (version, applied) FROM stdin;
1	2026-12-31 05:37:51.361139+00
2	2026-12-31 05:37:51.361139+00
3	2026-12-31 05:37:51.361139+00
4	2026-12-31 05:37:51.361139+00
5	2026-12-31 05:37:51.361139+00
\.


--
-- Data for Name: event; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event (number, span, at, method, caller, name, version, detail, approval_id, approvers, labels, tag) FROM stdin;
1	1	2026-12-31 05:37:51.522069+00	init			0		0	\\x	\\x	\\xe5e38f737f0db9fcb05212cbe4791fa4
2	1	2026-12-31 05:37:51.920367+00	site			0		0	\\x	\\x	\\x48a5e7290278df4dcc3f45e77b1637c7
3	1	2026-12-31 05:37:52.711547+00	CreateKey	admin	k	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\x4ca3165dd64bc828d57ae0d531392305
4	1	2026-12-31 05:37:53.343602+00	CreateKey	admin	retired	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\x621bf6d216c43daf4eb2989bb10b3add
5	1	2026-12-31 05:37:53.609902+00	CreateKeyVersion	admin	retired	2		0	\\x	\\x	\\x0167c125e1301d5ae2914a617e252979
6	1	2026-12-31 05:37:53.738854+00	PromoteKeyVersion	admin	retired	2		0	\\x	\\x	\\x22b047c01db5d414780bc1b9ea05ebc7
7	1	2026-12-31 05:37:54.001914+00	CreateKeyVersion	admin	retired	3		0	\\x	\\x	\\x450229d88ef3c8f3a85845ab84597c36
8	1	2026-12-31 05:37:54.207398+00	PromoteKeyVersion	admin	retired	3		0	\\x	\\x	\\xdc2dbbed8e98c79b1efd449f52e2803c
9	1	2026-12-31 05:37:54.335549+00	DisableKeyVersion	admin	retired	1		0	\\x	\\x	\\x7fd14e5aee52a045809605e68fce3654
10	1	2026-12-31 05:37:54.447597+00	DisableKeyVersion	admin	retired	2		0	\\x	\\x	\\x9856d7fa7360b7455ed21fdface809a4
11	1	2026-12-31 05:37:54.55958+00	DestroyKeyVersion	admin	retired	1		0	\\x	\\x	\\x0cd1e095054c66d7bd7323378a89b764
12	1	2026-12-31 05:37:54.691606+00	CreateKey	admin	guarded	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\x4fc07ff4358444bfbab89d033643e38b
13	1	2026-12-31 05:37:54.884062+00	RequestApproval	ci	guarded	1	Sign digest=2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	5930315357892292387	\\x	\\x000772656c656173650003322e30	\\x678ed97603710f7b159e80cb9144d094
14	1	2026-12-31 05:37:55.068797+00	GrantApproval	alice	guarded	1	Sign digest=2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	5930315357892292387	\\x	\\x000772656c656173650003322e30	\\x83ae4659f3cf29a9866791de2d32292c
15	1	2026-12-31 05:37:55.358933+00	RequestApproval	ci	guarded	1	Sign digest=62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	4598625929340086351	\\x	\\x	\\xba45d64137f521db13754df7c587a448
16	1	2026-12-31 05:37:55.603239+00	DenyApproval	alice	guarded	1	Sign digest=62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	4598625929340086351	\\x	\\x	\\x09d121f25709c8cd26b189ac470a2316
17	1	2026-12-31 05:37:55.717863+00	RequestApproval	admin	guarded	0	UpdateKey reserve=30 auto_promote=true	6914297122820544993	\\x	\\x	\\x35850f858643f853e7e469c45d9315dc
18	1	2026-12-31 05:37:55.898473+00	GrantApproval	alice	guarded	0	UpdateKey reserve=30 auto_promote=true	6914297122820544993	\\x	\\x	\\x02989a9e430e523a0c6b64a04c25c4ab
19	1	2026-12-31 05:37:56.019598+00	UpdateKey	admin	guarded	0	reserve=30 auto_promote=true	6914297122820544993	\\x0005616c696365	\\x	\\x5998ebae5fda758e6e3f1ac03c8d2afa
20	1	2026-12-31 05:37:56.155595+00	CreateKey	admin	stateless	1	algorithm=SLH-DSA-SHA2-128f reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\x9a9c7690872226cad33f49cf9118251c
21	1	2026-12-31 05:37:56.479514+00	CreateKey	admin	given	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false exportable=true	0	\\x	\\x	\\x28a00e996e92d06b334dda4a52c23203
22	1	2026-12-31 05:37:56.851686+00	hand-over		given	1	leaves 1 to 8 site=8a9c4b10b34743b0a394266529def1716dc7088045cd8b52174470ff04440c2f package=10d84909631696cf352468841cfd07cd191c7c962f2bedf0a408bc8248d0097b	0	\\x	\\x	\\x0ea40ad57a80b1a82b3929f8a5dc661d
23	1	2026-12-31 05:37:57.823574+00	receive		received	1	leaves 1 to 8 package=02af6445c8f245066117d184bd51787adad560c05bf34b082b95b77b47889ae3	0	\\x	\\x	\\x1a8de701bffeb809e0893d7b9458025f
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.installation (only_row, kek_id, witness_id, replaced_witnesses, set_aside_witnesses, swept_at) FROM stdin;
t	\\x59191a3abd21b6be	3486806080643521849	\\x	\\x	2026-12-31 05:38:03.81963+00
\.


--
-- Data for Name: key_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.key_version (id, name, version, fingerprint, algorithm, state, next_leaf, leaf_limit, skipped, created, public_key, kek_id, wrapped_secret, wrapped_tag_key, last_signature, progress, leased_until, generation_failure, advance_step, state_tag, in_step_at, witnessed_leaf, exportable, range_end, elsewhere) FROM stdin;
256513223816209713	retired	3	\\x4db7c2286fb83bc568522ba805a3ddf92577526fecef855336c269eedfa632f6	LMS-SHA256_M32_H5_W2	1	0	32	0	2026-12-31 05:37:53.989219+00	\\x0000000500000002c1d1627ecd58be6f4d0bfbfc47ace43ddde678b626cd2e8c184e27d7bc17a5f13571fafae8f4a6381266daacdaa609ac	\\x59191a3abd21b6be	\\x82aca9c7658859b589d7ec405b87da9ba0ca5b380a5d5f23c901775a7e39f3b649714e797b541d4cf0a55c81024ee95b18092255ab52b0694e7f4544b13642a196cba39a3eae3d610bbcecfaed	\\x0344aeecaea77d354a26ddcd96390bc7103baac2b1d4245f53b7338a490343bb98d604b31a51fee63de5f2fbe8891653f837ee29065699a480bcb37e	\\x	0	2026-12-31 05:37:59.013346+00		1	\\xd47f62159f0bf5d9a865fe92afc56c14fcd7e84ebbe9f394ceec3b18b013fc81	\N	0	f	0	0
5940457650337761935	k	1	\\x00a11993d0d33bf932d3fa40e3b09e2ff321693b4bd3f402faefa4023acfad16	LMS-SHA256_M32_H5_W2	1	3	32	0	2026-12-31 05:37:52.691696+00	\\x0000000500000002e2a30c34d78d86a81ab0a30f183bb5c096d53c3c9ae751943122ee017f110f7f7d013322a7fb749ff70ce30122461065	\\x59191a3abd21b6be	\\x639394f3f7429f45441f930052112f5f304697d27d36aed15d4aa3afe6d87aa1f8bedfb6fcff2deb3e85e43d3aaa194521cdebf6304d63725c1270f90ae1ac133af1875d9f73cd1a2f44621542	\\x3a223421bd420727f978ccaacf6314f9cd380812243d4f03f62bb42c57934a5353f89611e2b18078b0459368f749b9e425af0fbcdc84720a96b843cd	\\x	0	2026-12-31 05:37:57.732751+00		1	\\x2a7e9fab53f6f6d7164d9c42800493bb0c4420f842e2c0867478cb1eb55eff15	\N	0	f	0	0
1408125299563976110	retired	1	\\x8c846a6f3c38634329c7f739945c9419192f1992cc9c9b945e851501e78cbcdf	LMS-SHA256_M32_H5_W2	3	1	32	0	2026-12-31 05:37:53.331676+00	\\x00000005000000026c821071d52935592e8517a17c10e759176c51bc33fd90c42bb4b229ab86f947e8283ac28d108950609bc0169ccf4edd	\\x59191a3abd21b6be	\\x	\\x3bd45ea70765c6153683d46edbb8a7e67a50907bf5dd22176c748810548a61e2c0b55174aca8291bdd2411398cc04c6095db08fdc13588e4ab5d55cd	\\x	0	2026-12-31 05:37:58.348399+00		1	\\x2d0e46318ec182579390bc37dc0e48d27f167a644ac86dbaf9ee4ed2806713f6	\N	0	f	0	0
5507253554251084952	retired	2	\\x37922ff1e99d3f18b91f6bf8ea849d4a67f4d189a3a72e5bc817560c4b0ab343	LMS-SHA256_M32_H5_W2	2	1	32	0	2026-12-31 05:37:53.603789+00	\\x0000000500000002da397521dc3af723b8b1f47d9d467b880fbbefff4076977cde1c6f86fada08f4485c2d1a83181ed487fa19b679276306	\\x59191a3abd21b6be	\\xbf2e79891b7853d130e30bf7b17ac8ec954e1931eefad52680f136de7a22d52fd59adfc39ba7be19f03072340da71d870eaf7c7034c1dc812264b3c05020362aabed729a0db2764854dffc6b92	\\xf1d13e498350f7d7de2504d5042d9555ffc4b70f8d1c159b8f07eafd247098354b3ea2266e2ee1aca9593720b78860b1ee398089a3e74fc2ae993ed6	\\x	0	2026-12-31 05:37:58.614503+00		1	\\xd39400899a8648d9dac08c5252dc9457dba84e1742d3bef3cd7a27b43a971ff6	\N	0	f	0	0
3995977106441784634	guarded	1	\\x81211f6954aefd89594421126a00ff547a71c7401a8b6f6bf3744afe7c53a8b3	LMS-SHA256_M32_H5_W2	1	1	32	0	2026-12-31 05:37:54.679645+00	\\x00000005000000025b7bcd112161bcd40248cad48025535833cdd29220fe56440fe0f552b0d7988a62a36a38f30fe4a6252cddc4c9958e04	\\x59191a3abd21b6be	\\x2157498bee1e43320be3480919b8d43105dbebac8f9641a17b86ed78fa70659fb42e9878075c162be619bf52eb0385deb7b6e88efb060a85f4dbca976cc193a2390310436f3595631c5ce3a126	\\x2f97f4753fa8c47336be3521dfe1f169074861be7165ac7c989d6e2a31427344f1b82a77cd84be70f558dc3a02b04a6277a15df6f3e7867a63c9f169	\\x	0	2026-12-31 05:37:59.701648+00		1	\\x0743babb8428c7d5f3242ffce68f9f1e53d488f2565c1abb24594e42139b6833	\N	0	f	0	0
8945906256882614101	stateless	1	\\x71bb747a38d7a9a1ec42bd97ddef3d50b56a4e1a26fce762d61a865489c4e288	SLH-DSA-SHA2-128f	1	1	4611686018427387904	0	2026-12-31 05:37:56.131516+00	\\x48c2eabf29c6128439b1887e3eee43a9d978d09a57329b985afc361fe85d909f	\\x59191a3abd21b6be	\\xae34e806c11cbb24c148c71982a164f4a2f3193705f2b4f48fc5b7ece43632402d50dc15f1c93767421d90aa04486ee353503ab51414de1dd6c4bb4f6ce07bd89abb9ff6c2d60792cdf4acc7a0	\\x81f125ca18237933e463c27927e27ab99660b13aebe57dbd50a34715bca9ccfaf38b8f445fd7a308211c1e97b2069876b6d3de04e0e980ca03c12ca5	\\x	0	2026-12-31 05:38:01.168188+00		1	\\xcb35aa2b1b99470675d194b7149ac0e92b763680d45ac3f134fbac30c68c1c52	\N	0	f	0	0
7683810582732662174	given	1	\\xfa25c4adf7995b1cc6074c14f5e44f97535823a5d728c4c301278c2152c2fcb7	LMS-SHA256_M32_H5_W2	1	9	32	8	2026-12-31 05:37:56.464275+00	\\x000000050000000276a0265e83d0d33f4219e09e5bd858e926ac3490ee5817747f5974d6d8a8e9b36cf45ab82ba6b2846ef13d7ce434fcaf	\\x59191a3abd21b6be	\\x096e6949d4415a72900221df1a5d5bf5c3cf433b04b40c7502e1fd3b5d49ff221c921959b552e14808d5816a8fd8822df9a17caa5f8674459658c021c1a15acbdfb0db0d40586ed491f90d1a2e	\\x86227692514a7fcc6b4d8e2285434365b5a8f736074e8f2d36bf65916b611a6cc3238d6404a1e45ff8a7647fdda370f9203027fbdddea3f98d0091a7	\\x	0	2026-12-31 05:38:01.492015+00		1	\\xab86fbb02acb361f01a7080abaf94b0cdeafae576ad9ea87998245c57d41b445	\N	0	t	0	8
7256367467387055111	received	1	\\xe9c007b0bd61579e3fd42225d66787e9cfa6c3add754549eab11d8a335e1e8e1	LMS-SHA256_M32_H5_W2	1	2	32	1	2026-12-31 05:37:57.809551+00	\\x0000000500000002bef4b0a3fd261f4e54d5ffce3100fb6c6910bb0ea3acad60e198c9adc46b26b3e901536db140969d3b91d6c5c7bf010a	\\x59191a3abd21b6be	\\xb4b378a28f1ca2973dea3bb7ae6c2bc4ee56b1d117a6d3f056c099fbff685eb9e911399a3ca56c14d5e14a13ffcf7b00cf90bd69bcd0aad40fb396e43596fb57b962762c6a1d48d72f1777e1bb	\\xa6e3eb149dad9112ea4cbaea360314536833068fefadb30211e0cab6da1f27b67cfe5d1565a09ac034ce9f78708c09515669d18491cfafff11ff90b5	\\x	0	-infinity		1	\\xfb92ba6e695931c54f08fe3f905a1437c5f3ee2d211e64c7df94b7cfe2a7f4b6	\N	0	t	9	1
\.


--
-- Data for Name: leaf_range; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leaf_range (key, first, received, span, site, package, at, tag) FROM stdin;
7683810582732662174	1	f	8	\\x8a9c4b10b34743b0a394266529def1716dc7088045cd8b52174470ff04440c2f	\\x10d84909631696cf352468841cfd07cd191c7c962f2bedf0a408bc8248d0097b	2026-12-31 05:37:56.851654+00	\\xa8b217e1568d4e71e5dd343effa5e53b
7256367467387055111	1	t	8	\\x54adfd75569e6a8975190c45e9fb40cf20182b9c75ea45d1f582b3dfc3e95208	\\x02af6445c8f245066117d184bd51787adad560c05bf34b082b95b77b47889ae3	2026-12-31 05:37:57.82356+00	\\x53058e3110f2216c4e577602a44b9758
\.


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger (key, leaf, span, at, kind, digest, retry_key, caller, tag) FROM stdin;
5940457650337761935	0	1	2026-12-31 05:37:52.947322+00	1	\\x79f076abdd19a752db7267bfff2f9022161d120dea919fdaca2ffdfc24ca8c96	\\x0bc6fccf0b9c931f004be54cb10cc5fe	ci	\\xc0bcc084e9e5dab8ba8260dc13b9fa69
5940457650337761935	1	1	2026-12-31 05:37:53.068433+00	1	\\x16367aacb67a4a017c8da8ab95682ccb390863780f7114dda0a0e0c55644c7c4	\\x67a519a3447b3c8b6b40d8f00e24daf2	ci	\\xcbad0525cf254a3d1c7bf07a96b4f31f
5940457650337761935	2	1	2026-12-31 05:37:53.201098+00	1	\\xb1e99324505bd32da0e1f85dcf5e19a09db0481e8a15f62c41eb320304a8e927	\\xb3bbcd5cf6d8f1d5895f1484fbf32de8	ci	\\xfe116d80ddb1eb542588c855b8b49450
1408125299563976110	0	1	2026-12-31 05:37:53.504663+00	1	\\x7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed	\\x986bfb6ba35c8d70a6e7d3fa7556f2e4	ci	\\x0a3c53c1e88dbf52a7d56926a143597b
5507253554251084952	0	1	2026-12-31 05:37:53.866736+00	1	\\x3fc4ccfe745870e2c0d99f71f30ff0656c8dedd41cc1d7d3d376b0dbe685e2f3	\\x5d1b4743e2b290d2a0bf3e8bf4d66cd3	ci	\\x6408362c753785bb6e80fa69984eaa34
3995977106441784634	0	1	2026-12-31 05:37:55.219919+00	1	\\x2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	\\xfff99945b5de492246d22f62e9b038a6	ci	\\xfca9e401999bda40ddec36c00aef4da4
8945906256882614101	0	1	2026-12-31 05:37:56.330334+00	1	\\x56bb0727afd0d652318ca2771ae69b3f63f21bf526f4ac8e2e0d8599a9362549	\\x1ac9d6b3596a8ff21615624969b2ccae	ci	\\x6af1f08193771cdc73d7cf8b3e273fa2
7683810582732662174	0	1	2026-12-31 05:37:56.660363+00	1	\\x5b729e0f619797fd61108a4bb177273222ad9ac5538299c8386f061e29046e60	\\xda6d37db6f1932fda50d5973a34582d2	ci	\\x933429f71d14840c21991b9070304b17
7683810582732662174	1	8	2026-12-31 05:37:56.851695+00	5	\\x10d84909631696cf352468841cfd07cd191c7c962f2bedf0a408bc8248d0097b	\N		\\x104d0f2cac14e31d9c96265acf569fc8
7256367467387055111	0	1	2026-12-31 05:37:57.823588+00	6	\\x	\N		\\x481eb27aa158456bd47f03cf725d2290
7256367467387055111	1	1	2026-12-31 05:37:59.00818+00	1	\\x318c5ad51e9b36ff5924ae323dd59031245413a3e0f2aa3e03cc42902e9e7acc	\\x2f3c0bc19cdb50df35748546b48b2b33	ci	\\x2cfbe6519db7513b2ada7f1d2c2b9c80
\.


--
-- Data for Name: ledger_note; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger_note (key, leaf, labels, approvers) FROM stdin;
5940457650337761935	0	\\x0005626f617264000161000772656c656173650003312e30	\\x
5940457650337761935	1	\\x000772656c656173650003312e31	\\x
3995977106441784634	0	\\x000772656c656173650003322e30	\\x0005616c696365
\.


--
-- Data for Name: lost_number; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.lost_number (name, version, fingerprint) FROM stdin;
\.


--
-- Data for Name: pin; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pin (key, layer, tree, root, tag) FROM stdin;
\.


--
-- Data for Name: quota; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.quota (name, caller, day, used) FROM stdin;
\.


--
-- Data for Name: record_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.record_key (only_row, id, kek_id, wrapped_key) FROM stdin;
t	2816030204148924088	\\x59191a3abd21b6be	\\x223e257f45ede2e76eda33747e1c56786b0ae8c910632025e335fa65ab06bdd4f1d48cf7ddd64d1979658c3d176f7deaf7b3a384a62a62ec00257b28
\.


--
-- Data for Name: signing_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.signing_key (name, primary_version, max_signatures, reserve, successor_at, auto_promote, anchored) FROM stdin;
k	1	\N	0	0	f	f
retired	3	\N	0	0	f	f
guarded	1	\N	30	0	t	f
stateless	1	\N	0	0	f	f
given	1	\N	0	0	f	f
received	1	\N	0	0	f	f
\.


--
-- Data for Name: site_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.site_key (only_row, id, kek_id, wrapped_key) FROM stdin;
t	5467638897907982798	\\x59191a3abd21b6be	\\x73c638c408c655194a2b44031f3f3713948d26667bc3fd3b09d8f991652f6fedb0cf831cc91c49f37bc8f440d14cd515c7a8a1fdcb377f371cf06607d2841fc45c7362f06d1393f572cd6115994a90d9b0e3fd5182e641518625481358a737d17f798a954f11c880213a0f52172a7c0317e7cbaa98fb757d4a6c9a0a2e117a07e098f625c7b2686e0a63f4dd9654c6d029b25871a4b3cf81ae34c60a29717486671bd60e24b9474b3f1837838cd1ee1df99627b72c36bf3f3c965270d04eb9e7c79f163301667dba6193fff7306dcd6979928142dd038c42bcdc1df84f7b33fe0e5be59c8e1414c2458f6fc47c5b76859c8be8cd256b262195006c6f6cff6a5c49450554d9bcefb4e773db88d54333563902797674b15ef5c793316050c31b725f3302fd27d537012a217767875fa3a030db2cb2139fd77bfbed1eadb70ff262d67eb9d058f165795a896a2ae8273cdd443d2401c196567b1ef1c0c8da1ad7b74e3d53d26dbbe1381d2ee5dd39ea56e465fc81e966944714ec36865b2ef71d0242e859d32b63d43953304f4d7d6a31dbbfa005627eb49ec5cfaa6b4e85e54779d9048346a883f2db2679bf9530971fd6a5c11d618676d402dc9f3a206884b4d64b4014c4216f814494983c49956e9c00cad87285d1080e53fa083419ef6a1eb1d5336aba40cb5013a93286040bbb61a9e450d7aa5d49ae86a5de799386769d16064d583b8fd1e14b35a28115c1ac908b58dd0b3b33d989d3d8f7dd5540fc7d39c530bb5460cb24011306304e6fa92122856571b98db67cfc08b9ee36a0d609ec6d1d496c38a8bb3f6891826ec27bfc1edbe4a0388beaf51703c7ee589ee961c5187a36ee6e245f5f1f3d49174e533ab140e494d45c0fd3b815e8fef766170f106924561acca18070f1b675536574669f0e873a658cd26c51aac166556e68d98f7c7b1d9ee46526b79732937b555f40ed702a1301f282cc798ce99b2f43b2d179d550b231a7a98b86e1e4768a05d775b99adbfe4b46baf78b6886c40d74479aeb463a92da10b7c5f909c5d5e94967a827828993474e382dbb52dbb1cba2c6f2d2452b2b9b6086e499041953f6183d82dfd5d83d8a4f754d3d2473437c7a5e48f564a371aae1aacff4e9c2f2fc08564b8b9daf2620f73cd5c47574dc748018a5a732f22474b0576335d4c0825e75932b553fb76213376637d06657cde93dcdd4d960dc4e10a84247c7f19070778f9abba205bd2d3d67eb9943e4afd23b90a9faeb6d42e135bbf9e4de6854aeae9eb3c58359313e8d661923217b8877950c4d273f08555819c76d55dee6d520c7bb1aaec6f3e068408e2cdbf85a535520a3d43d7c0d4311b8d3084c8446b214d0c1075b52247d28124f7322017192e2ffde8ebbe6425a76b4128f88152a79ac183d91faf19c5a79e1370bca5b773afa8e5e6bf93f38646fd2fe175c10885b1649e33885449740c102cf0c5bcab4fb53f29d256b54ec4735a91bf8884051dfb6a284e8dd159b5d31c94dfcb05dea35c61b543cdac5e83b87617adfeb6eb6898d506a2dcade765ffb828cd5e28b6f07a1ba1ec2104db1c035cd9c35f8a9a0288d74b57fec0d639b50ead112e369319362a6aef05c40fad14d38ceb601453e45886e8d1cff127841ee6c3af00e01d6b642c8ef662493b7946daa46b77b301cc32788e98b71205588880f6352fa34a5207f60dbf85c59eaccafcb5293da1ac966ae7921eca6022a653e5a1eb9270d8f0f1376a9e7768f2b3f9ae6a4ee4fc604f9ce3959e8ea67ea7df3820ea771ed13de7ae9735a9be61b4bcf83c9cbe95053762d0eca756b77849829da72b5080ab0812908d7683e7c79c84472002bc247423e9225d23ad37cbfa706706d7f57c281c8d42a06717c6750134d3092587a5fa035c9d302f93d0669fe159c93c2119422658edbf7e4c6ac9ce1ece74bafa84bc76135331d336da3b7644d41655ca26cc2bedb05b799fa4c7eb700aa4969250158353329a354fb05f80a372fd2ff42bb66b4440b7ce69ee6f9a36878de4fde6c95faba6518fa5bef8479da3800a4ed4d3629f633ad8aca527161570e65709c1a6846e8479b09eefafcf0b37a246c9ad8755495ac5b6c75a31d02f06e574ac05b657f6ac31650e66013e5a1e70b86b7eb968a39d3530e24c1f74ce1e0f1bea78b3e835b2ac7ae0e36b490d9d553e727750684728b08668c90159fac4c2d9799ae41044497eeca6c28f2a901c34183eca9b5532702096d3acecdc880fdb5e518da6711821a5707fc4ea6cea6f5be31b048bd53458e9d45f755caffa5cd33bf8cdec059a60bcdfa155f3d8821b4c7a390279bcf853fe5c1a1c83a104c1e700bcde1c7ebad16ce2bf89276700ae666d938fd5a02dd8aa370cbaf0887571f310d3ec29917d3dfae2335801bf186c60bbc2ba20d41e3eee2fa8030f4476aeff362eeba1981bf4b3159bbce24127e4bd3be9679a19ad18e26c08e85cf52defe6f77e0da0e5bb66a339a940a7a132966097477af0e248a2f381f5218cb40fe52bbefe5b59e119d29225b0fc5e1646280070903047ee89014e493260f1db113fdaa39060726b2849a8ca2ea608a3b249ebb81ac75e3d58df71899c7981d2d1357476ae66fb6ead12a073ec07599ebbd93124d6ba1ef54fd2abe66d156ccd90f851a80c7c9290d83664258cded1d0a86d751629eca3305de3671119a719178995222e313ee4c7e76ccefbd3486fec04bf7f9da45d23432202b895e08c19f997b9ee9bf6865341eefe476de5a7abf9a5139df0fb7c9d235c9ae69da018d210a685e759fbba214daf84238f6814f937a84f0a2522793bd1fc4de977dcdfd9d7add3ff3b7d395490c2542d6d9baa00a33f77d8653fc3e206800709897727c66330254c40c12e63453a985fb1c63cee30ccf810468dc7c17be12b4cad231cc01db6408b3dffb616b2e16904701152e4efc48e8ff335520679a44f094bddc68100e659543776f15ef121b42bdeff318760cd661950d90461b4f726517151622ee8f818f1fc090fc1f1d331ee5e64f49a0d8bce9af62ff9f6384e88e72fb9abd567beffe56c7efa5eaaf88cff3e58a80dfef338d46a7b771546153de9cc1c5386e04d5548840dfb097169da66bd2a5b896a662309d9e576c714408df63cfbb7427b6f49bc17aca689f6883608ec7d4fa9e3ee6372b478fcaceac02c47703d786485cc0384492c2de465c7ebf8c7f476ea9762cac8c1d9efa9ed6ddeecd1033a45b31d5d74bcc21d95b45c7d576e777de29ec16cd112210a0160d652a4c6e3cc8510c1a86211a05d74ed524ab065b0a6fc5867bda76a43d247388f9b89d1f4474ef95a1fa66d2b2e038fe0e19edcbe283539a4419fffafed820bcd6799475cee46f1a6b4176212c3dde713094e0c508359e13db50260fc7c4122ed0171008ccb0ad91ce01be36ed6f596907738077d9b5e414e8e5acb5ea5670ac1160
\.


--
-- Data for Name: tree; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree (key, layer, tree, endorsement, tag, leased_until) FROM stdin;
5940457650337761935	0	0	\\x	\\xfc3a6d112d95492c63281b1afc071a98	\N
5507253554251084952	0	0	\\x	\\xfeab64eea90b4a93f30e701349286930	\N
256513223816209713	0	0	\\x	\\xe890441253bce47f04d1cafa9e912315	\N
3995977106441784634	0	0	\\x	\\x2eb106f9071372bff42388dda7a5909a	\N
8945906256882614101	0	0	\\x	\\xf2d44acd7b4fc40426b8cc8ec4f6c13a	\N
7683810582732662174	0	0	\\x	\\x35ee2b130c62e25b1767305c49cd9d12	\N
7256367467387055111	0	0	\\x	\\xf291d778e4c80613adf68166a6e8244c	\N
\.


--
-- Data for Name: tree_draft; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_draft (key, layer, tree, computation, start, nodes, tag) FROM stdin;
\.


--
-- Data for Name: tree_part; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree_part (key, layer, tree, part, nodes) FROM stdin;
5940457650337761935	0	0	0	\\x986eddd41f56d355ed03648229310e3e7d77af37226704b711f2408aa00ac44bcadcf3e51f0d2d9baed6628cd973780fc4a8a56b29cde5b45459b35a71032b3f70df0fd214d21504151140ca0a8571abfa75ad1b2e3d66dc1e5cea320490f9143038ef3bd6f07652036c260dc508154afaf6917716e8aff56137a955e30dc2606a17b279a8ec490fce4dc52b0fd94020efb704e7e50415a806ae32c5838be6b30757514681c9ac1d454139c4daec2af96d8509727f0f6055dcf5bc919e254c3557faba06fb24f5ae216ff575f0967c204cdc213776f7566ea5cb25b95f5549ad6d7a09fef290dc2033655b6b0c394775182f7eeba7700afc248545df35538dc773b904906983ea4dd6ced062febcdeee23d2c8975c618a59325de54aeb0af2e5c5c71ecf256a688c30e59c88efe68ea6896f295fd72126cdc80cbcfa919a1684c4272a120736db0e7e3034e396cb78b16a2e8e12251a073bebc3455bbd38e2095fb105b0e550c9266ff71f747e180d42a03561e96d8d504a80d27021a996f9eb78539841356a0a45a5affa69125b6b26cb7b0f2edeb5da61984bd3409d073361596c2952bdf24311db425e1505a0f672844911a5d999817aebd592d21fb22f0bd0af8c0e4c329fdfbedb56a8434bb44d3b47762a0be40256a1bd4de122056cb6e2c3e4ac9a4588da11484ec20c54f799672724328c7cb41e3a49666c8e2deeb99c7c4d6b90ebf6d7c3b2df482821949e16e1a057fcc5a0d345b7d7e2c5678ba5e6c1d6da51b4e38b3256325392f18e69d406ecdfda82b56a1cf3f8a1239a382949a917ddbfc1c7cbe4fb4759643f65ced3280b4e94ebcf97964eb11242749b83bdb130dc54ab0b9b869c3e3f2a66680eb550ad98835bf07a747f048e6e9b0f98448cef4e87556cba62cab7049df93e1e878b142226cefba8d407c76851d158740961f7815e31f640f4f9fc77ac2193adb4a6b1e6b46b1f19eb4b70dac65d7f1ca4f67b1beac6255d7c35d50a8f252699863c1d3409a6ecc0e109aae85efea00b11f0b3c94f236eeeca809f0a35df22a77d550e74bfe7ce04725c22bbfad2888a86b389ab2815b742641d7d2b50c30a53fedd81345c4ea001bb58af210a349b25dae4f5f5e0c060f6b0a05e37a31887d22df9a1f3539c0d90a6452e70b807cb9b53e1875b35bfea7e14a1ecca57cc834af227b5cb09957638917d67db48dd070c428c4cf62434daf06fe14f5c05e42481eb21b925d042714cfd60a1dbb415241e5e4d649270348f9af57d68e1c8f8c7c144623a341841cd5a7d70f64e7e93d877f4ca923d4f3102208e0faf46baedee05b89de240a08e43edab68c92967e3a9b2bc5c159d265a1466875d0514580ab834660bb672dbba0533651a4a2329fe63c7c25da5de171dfb93e35bcbb3945e11ac9c3df69fa572570ac69e2d08d6706ee433b5541359c80e4c0dd090f8b5d2e0f77920e023a7ba7a08b3540671d2d3cb91fc9992d025f94a16877b18d71590a9ca972995c54e49f2cf6ca93cef40128c02e3f4f3f03705e10e3b41c3039f4ecefe88c42c1cf19d61501dc57cb824fc1e138f15d845220c07ace4c84f939c267ab456326a5fd689c62139b6012ae5007a17046ce5fd3e206aa80bb3273a8efef133248fcd8dbb53bc6bdcb891b4d97c16e81df55c40485bf2914d1c922b7476639303ee012550a22d43426ab29015bd5d5a67ba361d89f9f8d01a1f7c985ddf1faf3b7e2fddd0b787e48d5db4a1bf427750fa0e3813efc1a4790febb673b7c2f6a925c8d80b49347bc6a386f17812de02dda8dd90c0ee621a82e4c73bbc38d71e8e6363832f50081f103894392885b1d152b6c37d799e0076019fcbd8b9c9d6503ad559f4422533a22ad9bc3d925856fa2f8f1add763eb11a42d737bdde1626c1154baa1c7a1ae08db737d33a77a92b8144dc18f1912e1112fe07fb4d7c201ece80232fdae8fcccae6dca7218a0cf9e8cd211c61e334614ac60219feeb7225581df2814e57e1686fcc1512cad3c8e7bdff8f0bf09c6cc0dc36b76e7b3ad2e48abad27b65cfab4c3124a5f159254393e6be638626352e87895d7ee29633e1d6084b2eb3fb9a59eeb169ad6971f82e45dfeaf791d88be9608d71e264443d87b1f32942ef9a37cc3b09e00027ab850ffe2005056286bdb4f67225d26affa08132878c0daafadc54a0efd6caa7c2f615038dfb4787e0cb6e1eb35f5fb96954c54b3ad1cb3b326ed2d86c102fff4384bc1e943c0d5b9c2dbb7b384f9c247139c757c8e0900d3b629d9863ad6a98f1ddcde2cafd06e6894475ab20d03979dbc077f6773c78800d0435cde067ffd4f2644520136dcc916b310b46200e90a451c3ff0bb0649dfbc24af812c63984b4149f44a2fddc2137ca9ea8e81caa22c78db52bc9e31c4af8b684eeb99cd3a0594e04aac6059cc046500986fc9ee7a28f34260d1f5b86cc37fc790bd9121c48d282896e1b0e913480cb439c310dba0a38ebcabb8f76814ed1b1fbdba821b9bfa2d0516269c36ca0866e1323498550bca0d58d1fad591bd1b4a401261396d31326f41218d9b7c217625763992c3210e288f33d490835a0a1b902583f12852cdb2ffd47d85e32dc800d1813d6ab4653706568e4a587be6406d44795531d6858aef7faf37bafc7e5186775104ee84539449ab8198b877e7118173375ad9be8fce87be56b86e8892df9080bcc39a0d0462c223347f6cfd51965a6920cb156f2fb4af9e2e30a3f2953878bb6b220278f6685d921c77ca7201ac95736c70cbb7fbdd6822e71ab7c2f15a96d53c3c9ae751943122ee017f110f7f7d013322a7fb749ff70ce30122461065
5507253554251084952	0	0	0	\\x2141688478a4a6d359b2ae9f5a0b15ed6e2400152d35a658b6922f1e22de64ca660c0facc0f42e7eb8a3cc51817ef1ed88a7205129f18ccc79623af0ad24403f17ef45f0a0b567425e062fcc9ec59f574a014ffa35888b3a3a13f7cb67d6a34ddeb6a737bfd15709e8771d9fabda6698b78cf6ef776a55139e97bedf6ac0cb2722da730b0390a6ea9170a3265d8eb68358aebe39a9c2c74455456dbb53f1c7b64a90f1d7c376539d8a8879efd9e47aae88ea8c179c821b10c648627e6adbae38b024734270736fa1a62a3236d83ca62e6e9326f84ee8e6d7509e3a52ab27095940b983cf1cfdfbf8423c38a8b204a1747efbd5bd309f964ce7e4827be55851bae9c92fb477b97c4205264afb2058f3198619f66b511b281e523dc4de80192c013d4ca5ae89dc38d00558d76ed9e4e254a2fbd219652e7fe8465b9e5f1434d0c1aeae97bf35d4d20a399e4aa6ba5efd2df93b87f34d16da8299780ac0c9f6c454f223c9c4a770813b9fc96ba9d961ec00b83ca571dd3456c75168b80c3c4da1aadf2abf5b1921c9f6395b1d0390ec78fb08bfec1ca0e17fc1aa6f6393fd0210a0993ef7b78c84630c52d1711746f747f9bad87f76b8922e26d61fd16d83a38040aeb5b7f3f475294e556ff1be51b4ad0eb141ce55df0db289aad84cf86b2e0dbc5027f4263668a06d9bb16a85c5701e7bcde6a7c8f02edef324705576541a53a59d0066ae3a92fa12669eadd2ff67780588b164e0d55f534f505aa6aba93b616d0598c5ad2e4b41bfa5c4098ab5f1b8e53059e45698690b96988063f9979789a0f8f694df643eeffff4d3e25d31c9eae987d32e0511a82ba9045b2a53a7d9238049220b37915a7d18b3fdbe1fdd8843a6d47970770e25afa094cbb0d801afe6099f74bdc663c67a98b65bfecb1857ea15c46442c0cc96240d8fb9ce4bef5de851fd431fed88701867ea4cbfa8c38d04f031cae6168774282a11f99edbb33488379484ae232b2ce38a7bb360f21dcb120cddea0f672c09c610c720a3a9ed9024e67cf9a6c264cb223fc70c3fa62d14fca0ddc383497e1625817b06f328f0de1d2b0329e7198027b8e98acf41fbbc81659ca7b960494ae30d3567f8634f71b57d123792460f80de43476663fab290a553d9eaa83c4f0b1e373a2651fdd700bb5edaeae1cc715ec28b287abcd8dee200bf0baac6d1f6ccbd37f04ec090cfa26330c7878c65fa1e17f96f604446f5da2df0639f61d2b344af5898d1d384340793b1723f511ae9b227468d5e86ef20755c0f883053b6a48634df7c03c7db0ab098a9fd16ece7a45bb3a2ffe2e2b381ee18237eaae0d21afd7edfd3681242d590bd78b3bceb5143b76cd0f8995219b8f76db34efba6652cdd6d2679214a3b483fb61cf89160d6f52878f1d569d7ccebc2a77ab25045e5eddc48fc3245263ef7e627d1c0b6573afdd0bf5e2ddadc2434d29c9a7cea35a49ca8e3b5d344049354a0ea537552cb87ee7b6f0761e1ba9433a4b04a0fe2b3c6b22ed33f08d029a296d2a600ccabf573be2a25c7ae11007404a8cb7111799c9621e3aab127242c5a9001981ef6b152593abe8e18000905dc4baa8eaa354908a6cfcb7cac8355ffa908d7814e8292be245a440a89aede71e96740173d871034ae43c628bb1c526e1d40a062d99e781bbc9500eaf7f61384a08b634d473a51e0dfcdc6201675cfb0f9b1feb97694309e0ad0a33e1d89bd36aec8f09a902b38bc52b816763356a84514df234046ee63a37607b14f82f80ec5f17bdc00c05f7c65fdb89c12e912eaf8cfdbf25c927a06fc93b3f60bb64f4d9e165fce870fe9154c6cb275f60e4ac449a671d6759da513ecd339a636ac8c0f8d26379e72d214d504166203af6dd45c5c7d6df51e99e3c2d4509d621d15bbce31ed8e8186b9b3040749ea0bf488bb9607e820c2382eb1d4dc9669554950d5ba7571a16e214eac1658fd2bfd890c4c6bb62d3f2271b794ad453fcb34a27e517c7b1afbd0a5218df528e81fe5208468e413ab897b29d1e9e11e699fd5625851c0d11b142ae1be7d1c8516a9202ffb8849e54e7fbd2034ed3abd59b49bdfbbc58d5b9ca19f0ba77e5477b2a54d2bd1d467309b255647f638a52a2c1ff8beec001869a8649e3f64cf9eb218f53236d99aaed436376a17ff52d338c05da0477247978159314e39f49776b2386e368c23e2cf3667fe19c6a91706a76b85612bc699bd857236838d7bb01a71acfdd65252ab0ec66df559c97aa04d0a3a17e8e96eda85f75b93bc906bbf478ff4fea69f59b9422daa5370ceb41b26e790fb28efc9ab39f7cbeb2cb0978e9d21179b068fef3d4f04297b1798360cf8359fb1a2888b3f2799d2b68d0ae8bfdd99952c9d27e50703286815abdc5a637b2df42ade14d7f71c751a26d03926686bd061a9f2b490eb296bbe35dfc63691175e83301773a097136d3d9d7d46316bc4343b5502c0b1c40dbcf7b310691f053e6f51f9d938dff582cfbdf68856642d22bd109175a5fa44f1856f0bb5ab56d712e3376af6a9cc504e464659690fc76ac5dc2ccb8d5f5500a9fff5ab51a90f0d0a11a9f9dab4e373a9ad4453d558e8b8cd8096afbee302883d4e5e31bca688ab2d3ba0172c858693116a5f69bffcd94c36330a998bec9b5070a31ebe798accaba2c72eccd9f788563f40a19b0d9c030b160a1833053373804bb5cee59ef7ab02289d4fdbbe001ad1fdadcb3888e72481dabcbbaefad0ad0624d044ea9c1fbdf2c603c797afdb117d4de916e30c88eb9bb288561fa2a734f7e9ab9555330ae6e30fbbefff4076977cde1c6f86fada08f4485c2d1a83181ed487fa19b679276306
256513223816209713	0	0	0	\\x25ac42b76093a2024cbe925b68c0ead2e6b23d02014954068aa8c1bafacd466ce1a208448bf87b5124f390e0e3981a0e09872e3e0f214022275b51b88daf7faaf7de703c9cb24176f69cac7f9d3c8e8b1a9eeba6b650f7041a2e37947fb40b4ec77759b75086a4882937f0c0c9a2cec9cdd0c8a04e073291b2b25f5b6983de1622099a8dbeb5c5470b12581f23cd2afa0a02429788ff97572a43e69035a16cbab7d99e67aa652dca94f043de116a3b93c0fd0c64eda9f76a45dfab3affc1ec8f487991cfd4622d7ea9c682d745695d1df159c006f447924411fbca6d684e104c1510fea214f6f81f45806b8c2a625f87b00ed1f649709253c7279e7213113ea209b656c7260045ae3540d1c92d9a993c4f4f5d256e288caca83c2638c635666c058ab4e8ab383b78f4df18c4306e10371e5c692ad6ce9bc1e713131655f164b63951f0a5d4b88165d06417e612ac17431206aba4020613bdd65802a45fc26cb9aeddc9c0e5b0d4e9fcdbc6fd18f4c444cb9d774ce2aad952e339d72fb02bfe5307cf2b2f6c1d2eb15ab9ad53bf54dfb408d0817912ceffea541e673e078fd3d90426799418d3485251281b23dc46cdb422c862fd64e583badd40139bc147805efd8686a0c729aa17e8f6e332254ff019f2efdedacbd0f1a114715e7f7cb41dd9d58bb5cd9c897d8cbc02b7e65bb95d0f5a9f9b58fd3f576c56615aff807c1bc5e16cc2c7d5b7ce05879e8cc4c70c4f985231fda582539b7584d5aa81b86fe26795a43846251079a99cf5c979ed97a3a89ae57de97f22be62356fa88b3b02557b8c4e8492b5bef1ab6987be087ae1cde5bd83586cd87966a66ea548303f01782670e579cb695753a666165377aafa7dfab43858ad6b8daa8f327d958d531f281c9a46157585246cb84e95f15dfeb17b0313ce67c1c444403edf4631069132c967d13e053833afb05da700d52f97f0222e59fa77ee3214e3410a7ff14c4ec5343d458bd606bdfe4ecb07be00604630a84f420270c4ad0463e1ddfbb71dae676d12f3f01824936ed0ea143c0e855a85e8c44ab7d9b5c8160fcb245a872efab77f4de5c88e34347695828aceff14aeb27098cadc69f8b9e67d319db0848e6b9fd7d10d6c433c1e31785ad965eb1a14dba46c46cc788fb907b910cfca07c9da7938fb6065e4ddef4f13b447e4851d1cdd3ec366bfb729555c616957f34d3b8a9338bb048501463d8932c661673d086f694862b03c0ce3aaf88e234b00b54bb77e124b2ef3645291df1da70a7af705051b6fc41dcfaf43462fb0a1c5e0e30e9b1c5445f631ee30951193197def9cc7d8d8f7b7b093bf2a8e7d14db6fcc34c06af740832bb9fa85d4add1fc0cb9fc709ee5e8d93ebe5324e491ca9cbb00fc80ad05993713f5785a782cb46b96c72e5eeaa9dcc1e00df7ef361fb7788d30e3c04e9e5f2c8da709c711dbb0ad1baf03063c58b39523155de15c38362f01938260531c8ecf861e1577da583c2ae65d91d0154db6aaf98d3c0af1f65c8eb60f93c3e06d80e581f606db66a6f4803fa05cdbc22a807b6bc7b32c08575c835829522f45732898be920843311aea5d10e5eec5d9671bf17ab22be79933a939f2c128d476f4196b75f375423908b4563aeafe4c7c9dc016d8acf9b2cabeb19b6507e9fa27cdc51eed3f5634432f32e0eeb9c9c4146cdd5198f7369d6c5bdd90ea50dffc0bc278725e76fff8eadde970eefe0fcecfb95d00495a3bbca9ba57bfae7f22053fae886a0dc0365e69588c474574d381b4f523701a904cf435cd7210e78716a7654cf4f2df6c4c241677f3d49675b5c07a9d78f99bebcd19a57d23cf13f31e230254f405196f871ffa67eab7df9641c85315e5b38d5f67093d958ffca31459d58b17c689f7ad3ebbb47d245d7b961f3f1f2cee66c783cf41bdb56efcba0b76de359638220cc123dd24349449cbecbfd5ed024293514009086df610f4b655811d236348071ec7d008e1b53a9d481b04130513c358834d831eb660d6126c757dcc344e534ce75e37d311bd9f05fafc47812a426f1d2117e473cb1cf6f6583571f4aa63e23888080b8c74730303d80d51fcc13cf93a3ab04b6e28826053c5fcf454bed265fd92eb3a1203f61d7f7051f729f3afaf6b6ed41c68cd7130c2d0f8083d35b345f4e9b0b9667e942a95d82ce14ef752f423cb07aa6aa02d02f9b76d09d2835e5bd9eb5a9972fc93022c4d3bde8491462c765b433e9f99abc5fc9a6639d8668cd5be68a745145488b5b7c063f1d68b068f33bcf40f211e543c94e8edde08b9ddc2e8212c9289fc917c663f1d51f7bbd49a75d4c734c080d5b1afc6c0a97a73249701e8f5c91019e8f550acaab380465ed074f1e220ffa701414bd6c538525c7f865e4f4399f8b22b89f3f53652f6668cb2d3e0aaeaf0e9dd9e2b965d7498f638de90b3600081f6c77246757444c1f4fdfcb67c4372ab306ce3ce35d2a7ce42ab2573997cce04182925806d3af1bf3ca795dfda7c741cc6bee8ae679078e32a4041c213e01b1d488858edcb3b0abf175247c88fdc2ca0a0ff088510504298a633c094f1b0baf0229033797880b9b8723009ac9ff864bae5ff849595c1bec5dd89bff390e3e3efae501da6d8b51bb2ba4991889fadba8c9bdd34dee762b6efd3b8aceda2dc49fdfabcc427c170db028dd4089e227209b1cee5ebbbeb38d44fb6775a8dda762c0909fb16ae1254f6e7a71cce12bf875f5e879f6b25490067c602c4a564ef46c52d80bec186fffe6a1a757b824d4dce5002f99ac63b67fb7abcbd1cbb1cdde678b626cd2e8c184e27d7bc17a5f13571fafae8f4a6381266daacdaa609ac
3995977106441784634	0	0	0	\\xd813cae5a7574b0db8fa19472317f524b3e88e69d1581d1374d64ff6b0ad83c257fcb44683ee2d2357a5cdddbaa97c90f3b972d25c2950b1eb36c45f8ee19b99361cbf14ec20794506d390fc284e1acf677ce76382909faed472041569e8587de2b62625f32368e0f7d0ee73caa9a42b405e12f5d0a9ae012e54c20fd39a44e0aab21f044d8594ca1928423b250e123583b86fcc5d4e76a6905dd1b66349f5d195a0b6e29b7b91288eda95c2c0241f4915cd86a81c24c67726b84173043de4008d24cdef72d276565dbaf469452fccfd2f4c3529098cb744a41eab5cbc7d0c99ff9014c618991ce9e128cc38f0ea3283b05e57b9f927f05d3fba9480f841e0205a2061142d5e8ff6a1bf0b882f2ad60306bce8c20f19ca6c14834e58d8c6f6d0ccf635169bcdf01d2243d5fd0a96c4f7b530b404885158c3f5bef7f301e50a47849d910de8ef173126349791c00601842d6f95fe4c6932583ed38cd656fb4de7774409170ee1c2319f6deddd9fc1851593c31d2f453ad67aa92afeb108f1fadb0bf61760ba4fe0464559344a3aa3505c6ce864fcafee6f0dc07355214568bb31cd5ee4db237e96d9c8f0cbf076bddb6abd8490959581c7db1b721a6a4713bb7f6d4d0d8b5395770a493fe970746fbac6140f65dc937ea70226f99223c11b5f89453430583861013815610ac1e5cbabddb2b97b489a754cd548ed3f56a3daf63b228d53306fd97e47d580cca170a4821f248d98c8b362e3ec077332a4c76b573864e92319cef45e96a9adc648d1d1e18bc401d46afa6d9d8cf7896ecb78abf1337b7e34652b39861da7dc48853fa1a682f1591423ce513725490f0307f4a43e15b278eaa9ee12e25b8234b96b7bec10269dc253a317e146514f42cc2c66275fea0b424a555cf11c5f185bc329d2bd4c63d72ca6c1e55b28dcee48a00f3550663e4c69e481f645cd8496a7dd40b93c2785c7bd1f1dac21ee34e7997ae8d1d3817d9003bef9735de45186dab9f2da34f6e56c3b35519190de6fb4b2b2ec3e436da1324a13d12cde1b4b0624ab85645099f940c975189b50dd04bcd60d697effb4229e593b5c86aa7333fc401ddb5db64cc6f3fe0a16df22dee14bce92836eb212dd22b1ab59678fed58f0588561bcb8f92a0a91c98e7eb9083c8cbdbf52cf906ca744ffc2aa8fc7c4b65dcd4edeb8d5259db732a7c45ade31d26154ceeddd5a83e816211bc0190531a0b62011cc96b0576ed0b25d81514d071d5e8b85fcdddb3ec23fd6c04f7109120dfa5b755a5ca9464df7334c212ff2e5a303d222ecae3b939dd94f8a65389d523fc7850bb55502991602e3055223309258a3892a48acc5ad7d7a93ddf74f102d232be85bd32eba25997f2fcd5b583c294cf5cd2d277f2d939537599c38407540246bd951e0314e4515a432264c076e973232f552b6066753025091476fd8b462df2ebf6e96a7b108c1ad0c39393ace40e9731aba364d9f4b7e72e1ecefba97d7f33c44385b985f4c50d0b683525da71d22cbc2fd1f53e7ceace7fb1bc0bcce396841cf5259013615355a0975c5a9ce9fd3aa0c824d137bff83ec3e408c1195d26531dfb1b06942b6c78b1591f54a2db251865f994f2f903dc1382e4f32ec3b6c45c390c47605ea0ba4eaec89e26a3ec9361605f12c23fdb5f0a12df473a6270d79e035c1850fbfdcd5fe32e214172586257e6f4618f14157b29a5ecc0b9b003b3c2d9ebd863d4f245ee97dda4e0b728d5404f782ebf31dc998569d7204c7782963ee8d0b06b8bc96293df6c8815e9037a9a8ca6f9a621de9062c8e3f2085eaf8be60fb1bd90386b5aeca930ae38220d04869c3401552fd7c98a5afc0f6e6a92372eb1c672923c8ab5cd9ec69900b3621fedb67e240eff7cf09b5d4ba0d702b7ec678ce29dcba9e9c65b21bd2f0c82d61b17c945e74e7604a7f9875c17d8a8851afba7fe6df29d0ca8a3280ecfca5ba1fd071521b7d333129f13f5e1d4924343b956d2a0035d6e4f2833c5db3230bd37cdeac52b6e06fbdbb4ee4862cfbaa601bea9816dab5bd679e8542ede76b79210df537fb2530df79a7a4d4edd5ee1f09abee44c72263d95d42fc815f6b135ebaa3ca43d60397d6a36dd723bae697b9bfe7a15a3aedc7776de1ebbf39bc6023a2cbec4ba6152b7624b859fb4f9a53ed7eca366cc1c026c1a144ea7df50ecf37652ad30345cabd0249e721bac6c69e72bc0887e35dca2f2a012ce65a7e8403f484eb18265e7d474e618a9a4043cb52673a4ed9577324d1d21eed8dfd3f1c6cf3f315e5a16a6b20ff8985c9869eea2c1ed85752892b9a818bd8a9ec5f8efbe1518d5a1e7a4262404d46513a376b00ed535ea04776e5b59e12694833cf00ebeacc8c857cb54a0e8ba519e34eb65eeb62ca5371f38c66501e4dbb9d8d2c1a0451983f61f86ad6178c727234e43343b647d05fbcc73c5989f051454a414bfe91443e2199119f32f576724c4e64bd261b35a3c0c5a615b8fda80f229ae345261aacd48a708431034af9bd8b1ede9203007b9c008d41a8b4b0d999154ac45eb1d3cc96e02c24fb08f9a85884743febf7fb3ec44c602c10eb07ee5e0616ac1bc9f95bf5f9fe658de7beb33dc39f55c3acd01dac6de086855c2ef96a1b2818b8a2379f1d12ae0b5751901e73781b8a380120c544bc5ddece6dcc54f279097225e27bc55c611f384c4b4fe89bd941ff53ad3d203edc6157663f881e49b1b24d14d1c111f85ce3ef9e2b7ef7a4c68de9cf955f391b34bdeebc76567979c0e1949a9952ddc51b5823903e206bdc06911d33cdd29220fe56440fe0f552b0d7988a62a36a38f30fe4a6252cddc4c9958e04
8945906256882614101	0	0	0	\\x6f5d951010c90a75fbbf25fdedc17fd33ce4e53b16a822d9db4fea20740055e7ff332c74fd0dd5613de835269e27a08b35de00dd98001cc73a14e8e0290b8007aab1da6a9fbd907787a8a9455097e46444a5bfa37483d6e8539917928b99342848e785032f2963f5cbc3657f87dc1afc6d062e69c4d68ea1d98b092b6f1b463b715fa75a08d80312d6e92172e0bf96c0037ea8eb2a46fa74ae6c7d6fd5011f09e01551067847759585b4dae3bb1e5de16d0c90befb160b7a224b100fdaffe34fdfd1fb872d4413176b9237c97fc30def2c25a3bb7107db776d1b58f04cbf02c7d978d09a57329b985afc361fe85d909f
7683810582732662174	0	0	0	\\x9b6e66ebaa2ae40f611d391a23bdd2ee87df312ff6dcad080da38ce58fbf3a7f4a5491bcda8b7411f7e99bb3421c05783f775143ca5c2919eb516d605e265b1a85c50780f4b272281ef4bbc3fe9642a23dc5182d271f1ae3f68de383e6eb911d62d17646e83c2e19912f832f62dbf4100b51c9a1482d8f4c6edaf476eec690eda57e9d97e3b669b37a9548ab05806499054ffa9895b6526abeeb3ecdb846164059032f1317a2788203ea4a8f11204f55869ea8d053ef88a0b6857b6bfc43606b1fbabc55fe83542e75734ed817399e906ea4adf430ceb42306ada627f407146a2ee6e2fd39fbeef66457d323fa66af12682a866988ddffdd3220c3cb579ed13185b7e3c50bc9ba5a387bad9c24f02fcd989c21df706bb7373142f69299d3c32ba13ebd49cfa1d37a894d3089f0359c6b49fd3729a77e891297874b4ac5346e78490d0289e2c81030eea9ba7f99df8c91faf284e43607f4cefbbc08f228774d4ab65e161c721d6531f87ed3bc94092651f780d942c9c3b922078733c6b9d331ded57d136bcb02faa7a144e6b491322ad66ce9319885017d239307271504a0a432db4adb3b40bb82bf7f8b28c1335d3f8a1289d961176160df2a9b76a570ecd92899ea4a4616ab16367bf8657bdc6ee82538e7cd3b385997d6b2bac3619e11307e18eed122c1c069316dc8ea1cd3240645680e5b618e4509d46d79889ceb3c5c1a9fc36891685048964d87a0a242ddddf8a9d551861d1553592ed8c1e4a9a84cf18705716b88540431a06df3077eb6ddd3202b41b136a2a30b53671957a7aafdd6a05209950253480a424d34589475e98f4a465cdb9173900aede6e17211229fffc13e7489ca93db8a88aede3da7c61b6b6edaea31fad3dd04a083379f4648c785e2b49afc5526ccb1036a5d3b9cec8547f772b51ab2b17a8b7e3e17264b982dee3dab1c9f7371d22a3c50ec300a0eacd0752bf282818fdb8298a71d7905023b2ebcc66c62db42b448c1e2a4a0952f8d55c770a5e5f9abc2072b6e3b0ec5af4d9a0cef33a28ca084281a58568f5dd04357c1c6c30223eb074d193da0b16c22ba0ed3d6f77843cb38883256c23ef41ad0fa823bdb2683906c434cd734b838b7e8f8eecef1ad27af1b0e897396b5e7beff099cfe0e0252a34e06fbb6d86f18adef1eb0152a934b99977cfd2bc8c69d7daadd3c975539e14882f8e4fea10ea144457b03d3aba96ac3f1645360e1267cd8ada85bb33f870754bdc170f9ab4320a7dbb9b1da88fee6050e1c11a7adc4a1dd68157c594992b8bd8c81aea85f8702f3eef88d4f41de5ef0d7aaae0f4797b0598773fe1c7a7852d1b3b90215d064db1d2e2b6e4cea042450d4ffe6c900fe31802f243de27f845c639250afa89d8a884ef275dbaa396a5c8427410ce6314c86fa9d58663725360c030b4e53044ec6732a1a4afe7ed56dcda4ebae837165dd12125e484d0ffe0e9a976a0e811bbead5cc156c8d57a9007ecc1232fd0ead5512c25d913de961d34362fd4a26b514b32eab8385894b659fe0bed6ce16e04626b2bf410e824508d17f9bfdf7bc58888446c7ffc953964d5133b0bcd67de0df18ca528a47f92f6db768d0fe0d57f7a6bca2e1094b8d2dc79a0e4cdfafbb533be1bc22bbf9460bb097bb57a6945c603fb4043b0e05206417aa8d2488d7ac0e6cf3eb6a0e71063361bcc2487ef1d6aa7c863e80af329b4b22815ad67b5c9e21e1be854d24f926144aa3e2f0361d4533b10d252ef169179240e0f605015c0f6b6c729c77ded42528bec528d804def2c971562db540e044d79ef3b597959eaf9abb66aea6859ee454e0a67bfa58199004fd59fd6cb1370e690129c138a481d0ace891c500feb77a0191105ee6330482105d82ac2dbfb4994e4cc4220d5c001ae45336f980ba19dd8e5059d514ffcfef33b1ec6dcce8f3cecf36ef3e34060c613729034bf714c164e13a68ec771001fdd3587180f533c9440aa492187e6ceff9f63b8bbb9b792a48b826a29bd56fb120750c7772a146312876ccbad7b84c9ba9e3ead07ae94f109b7f8cd61463500488ba9bc035e8f6dce83273a8e1e3d2e2f673a01e65928317b20a5005b4e8f5e4b152b9ededcb7fcfae8cbbac2406cda2603d5bb839963081f3d442657b02d709634a511f9726fbda24daa14489e2dc7dbb543be02d3eb35209d850a49dfcc00a7eb771cc0210848d0c3a3055395912a4365ee7889f0023f819e32a5d6f983c6ee6b7d83ab8d4a95900ffc9098ed44f5eb4f742e9bf4a4d4c80a3c9a849a7367d37b7800272d278252bd05f00177cea8276de440e32747dc43e0f2673058fc21066b3d3d845973eca1857c2dcb4d1c65280821f3ab445ee4433c0117e1586f54040de7a836314ad951ab3374afb321bdbe3f1066c5c29bd7474eb9edff77a803a948ef5dc13b7bc49ab5afbe86c7a8668073d45dda28eb5a5216db2afd08a6fe11e13e1d74d1b305c730589b6ae5982ec9e4c657a161ec882a12595cbdfc66fbea1ef8b7c6e2875ff5ea6e0efd44431e6a9f533cf47fd9336e8bc1c3548eec69b140299d5f91a6d8ab534ca8c5e239eb05091aeebe4c816a64e0c5228c020ddbf646ea68ee49ced3afcb4aaa996dcf7013496f7e6dd968770fef481fbbd4609b19ca80a47f5362c752ce2394ea7af7515d8a05cacdd59fd4ff61f8888c2ed65eb54e58085a35bd357d539ced78d3d77373b27db2358d290772776ce14a1906b0e00dd7a6ddddce52cd981b293c8070e9d8f503c5e5e7f22c2149a55ab99209532afa976141c5e8d61b26ac3490ee5817747f5974d6d8a8e9b36cf45ab82ba6b2846ef13d7ce434fcaf
7256367467387055111	0	0	0	\\x51454c64b9ad9b8369d5c484ecdb2da81913459f7f68d72ec906b4ce7ee9b4324cf7e028a3cdcf5d6cf497adf58e7dcbfea111543b521b791eacf35ab3db8d57e24313c1f574283fea6f4b6f082494bcb58a9b65e2e53db688a484dcb34efad27984129b10904194c33bf8e4a72571626c4f80202962dba087d292d934bb3b9f92b8f54508d8a42d15ac2109c46566ab3d3f20652cc59817b74919a022c1954123138dcf8d62e0f66063d60cdad003588bef230832a2d014c642b9dba8f21aed03c2c48714b4835ac7036743bd2f059c66615bcdc70da96f8d71abccdedc80838534594f7f612c25b4dce6189f67df4093393887c1eeb3c9aa1ad6e64d09e7f29deda2926c3fc2590d7e936a17d600c0312e32e4c4dfdc6ec828fc885954a8950d29161dd29fc82226782dd9410e6eb494275b1fe8a8833076fc6f1e9f2801f52cb43e93fffde74b5c12dde22e8ccb5d7a849a6a7017e2da9e2d44d6de76c646bd84cda8eda03523113b409efd6691c7bf572b66f95d1c3740d6982e8fb7071c542a7fd7649fcc4a4ce7ba00422c78faa517e8179471f2b0dc2b994e194cec6935e574258162725106f16180db43c4ad6e0cb244e58b4819628893dad26dc7d93814990e4e1da5847f116de88f8e6688f2b1ebf9512c744f66260fb653a5abc92d5bd971f08893942f8cba2e0e48ac9fda990ca2b7fe67222d0d60b4d8e350b8c14353bb3713163d64e502f697b76f030df871a1064b52f649795629b99fb335580da88f1e7f6f315f08cd90bd3d087d3685e1a246280ede55ce567dd725c7ca9add3db8f50e593e6a3195a604877eadf3db3356c559b49984b79070316c3f5a41cf31e1932a9e899b34309cae82fdbe7836cb56f2ed50d600e84e3d35895efa5e77e880f51e2a16be87b671dede38ea36e771ef0a439e67a65734021f1eb50fd4bba01ed8f9207410c4630b8008cfc6f500b8ec622f8e9d8095b3581bf72ee2f03250050f977a882c5d3d493cccd2ed3be0f78c17d3e80755841ae89ee4ac7fd7527701e4fd140eb1be7083a9c1b88068fb88ee638e0c2ecacf6839f1e5f15bc5a452bf0b53883034a277ce76af228f46783ac79f8d6579a745ba32aa6208f656e235f7cd09b76285cbe78dadaeea5732960f3c859e1c516ff429443e0006fc7f9cf51cc4001d587b8f598de4fdf63dd1d600a48910ea592c110e6d3ec5f863331cf4be72df412549613e640979e2a21ae87261ce5312b12e8992a516e9114b288d9d08694bd4eb755ddc3c701d0fc8f6f427b4da0ae7a77b234ff7e763f124d29d2861a762994ff781ab316f8a65159651c16c10982ddcd96481439dc292da28c51869cd3e7c62f79ddc64f7dbbfc7a4319a4480e2924075f307cdbbf6a8e2486bcac6fe036d00f66bfba28b0da8833f01898df8712183c43995281be8771b4dd214642ba11a6f172e5a0026ed6ebe63c4eed0af573c8a15284e22b4c2936aa49c968d16e855242733d70941448570e6849eebb850ecc57076bccac3c32da4258e5ddc8b0ba9c52fe4fed9cb2ba95c237e48d2a87af51472e82295c81977aadb2d52342fb9e5c6542b193cf09b0933e8315d0718300f84b9670f74d2e17ea6e09fd00049aaf73850e9b90f007e3838976fa11941dd816881546d507675ed25c499bdb026eef3ba440f6e6e24f9738fabb318214aaf2a14d133cb26e12dd8824f860f64de7f3be373c3a63e53c646acb374457d08cf13f044080b507967ad1d0b13101a3d73dfbcbd281af6111c85c0c3f51e602dd1bada47d207ea8b6835ce23ca0246a429da9f11a9afcf63efd7d96bde1eda9bcb19479605017a009e5c635793263e1d5dcf4712e7e8bc7db7b520bb0eb1f6d1292f644a2c1eceb2097dca4be69ff83c9cbc22d4a9018a22eb307ced535e5bded769cfd85c94a153bb38a69764dab3d7db58e8d60b21ad6099916b6982f2e31c320443052b337baf2db1a7bcdf3c2b941a83de14e03f76362f2d21bca92881c50fa103db250e5bb95102772c0bce7f6ea035b396af05c972dfd3d642209d16a71aa82949a65b1754153ff95ad6e33a14c44c0ac843b948ccc8c0abf34d3f4182c19424f86dd3679f5e1426f2a39286f5a97ba54900e0fcbabddd43f548eeab7a87324e3726f7a3757a3aa006e7342ad4399596a59b92e96df72c639d7d5a56871c1debbf92c5c4e980836e838e688ec769c954eea52865311e8b14f6b34b77b7c2525224cbdcc804455cc5868f4fff62581d07f2b86ffbffb3f4c0d44193b0e6b335137a3276a628356e3eff00dfef4972bccc0fa1ee37fe8ef4c925d12bd1e1a7acced61ab96b361d43ef7611ea699c32b4714a44146565809b7a9d362cf28088e8e17af2f9897b2893049ee2804811fd9eb3245661def663517277717ace948de818f21799096888fee431a42e71bf290a515ef90184e6400733d6bc762fe75d30887e95e0474a3a27143ed88546213f7af6b200621cde40312b606541ebd63caed3d2c49070d0282406206f6b13bf87a93f1912897e038d8d8936a02b3ca3d4e6da7be59829acad8065ac000e86e406e8396345cfbe466fe94ef5ec7b90bbfc173ed281fbff795098fe575b92a8dd67268aebef4a693c0e9d7434e984502dde28fc3fa8ce55716e852d2255673035de12b177b9aa328c220a4824306417d92663ac4b889bcfedddba3f553c8a22f659d41b980715d27c380d2169241b3667166d49fb937845467f31fbc5026896e059b8010c0ab799d3679160d8107c82241da844661903e411358f506910bb0ea3acad60e198c9adc46b26b3e901536db140969d3b91d6c5c7bf010a
\.


--
-- Name: approval approval_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.approval
    ADD CONSTRAINT approval_pkey PRIMARY KEY (id);


--
-- Name: approved_promotion approved_promotion_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.approved_promotion
    ADD CONSTRAINT approved_promotion_pkey PRIMARY KEY (name);


--
-- Name: database_migration database_migration_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.database_migration
    ADD CONSTRAINT database_migration_pkey PRIMARY KEY (version);


--
-- Name: event event_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (number);


--
-- Name: installation installation_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);


--
-- Name: key_version key_version_fingerprint_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.key_version
    ADD CONSTRAINT key_version_fingerprint_key UNIQUE (fingerprint);


--
-- Name: key_version key_version_name_version_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.key_version
    ADD CONSTRAINT key_version_name_version_key UNIQUE (name, version);


--
-- Name: key_version key_version_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.key_version
    ADD CONSTRAINT key_version_pkey PRIMARY KEY (id);


--
-- Name: leaf_range leaf_range_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leaf_range
    ADD CONSTRAINT leaf_range_pkey PRIMARY KEY (key, first, received);


--
-- Name: ledger_note ledger_note_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_note
    ADD CONSTRAINT ledger_note_pkey PRIMARY KEY (key, leaf);


--
-- Name: ledger ledger_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (key, leaf);


--
-- Name: lost_number lost_number_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.lost_number
    ADD CONSTRAINT lost_number_pkey PRIMARY KEY (name, version);


--
-- Name: pin pin_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pin
    ADD CONSTRAINT pin_pkey PRIMARY KEY (key, layer, tree);


--
-- Name: quota quota_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.quota
    ADD CONSTRAINT quota_pkey PRIMARY KEY (name, caller);


--
-- Name: record_key record_key_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.record_key
    ADD CONSTRAINT record_key_pkey PRIMARY KEY (only_row);


--
-- Name: signing_key signing_key_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.signing_key
    ADD CONSTRAINT signing_key_pkey PRIMARY KEY (name);


--
-- Name: site_key site_key_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.site_key
    ADD CONSTRAINT site_key_pkey PRIMARY KEY (only_row);


--
-- Name: tree_draft tree_draft_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree_draft
    ADD CONSTRAINT tree_draft_pkey PRIMARY KEY (key, layer, tree, computation, start);


--
-- Name: tree_part tree_part_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree_part
    ADD CONSTRAINT tree_part_pkey PRIMARY KEY (key, layer, tree, part);


--
-- Name: tree tree_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree
    ADD CONSTRAINT tree_pkey PRIMARY KEY (key, layer, tree);


--
-- Name: approval_open; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX approval_open ON public.approval USING btree (expires) WHERE (stage = 0);


--
-- Name: key_version_pending; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX key_version_pending ON public.key_version USING btree (created) WHERE (state = 0);


--
-- Name: ledger_retry; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX ledger_retry ON public.ledger USING btree (retry_key, key) WHERE (retry_key IS NOT NULL);


--
-- Name: key_version key_version_name_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.key_version
    ADD CONSTRAINT key_version_name_fkey FOREIGN KEY (name) REFERENCES public.signing_key(name);


--
-- Name: pin pin_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pin
    ADD CONSTRAINT pin_key_fkey FOREIGN KEY (key) REFERENCES public.key_version(id) ON DELETE CASCADE;


--
-- Name: tree tree_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree
    ADD CONSTRAINT tree_key_fkey FOREIGN KEY (key) REFERENCES public.key_version(id) ON DELETE CASCADE;


--
-- Name: tree_part tree_part_key_layer_tree_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tree_part
    ADD CONSTRAINT tree_part_key_layer_tree_fkey FOREIGN KEY (key, layer, tree) REFERENCES public.tree(key, layer, tree) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict 5eE6UMuvxrGGux5CSzyZv6Ia67h8TeHF9OYP81QA8fYaP1F8LXJmx6D8eBVLLFw

