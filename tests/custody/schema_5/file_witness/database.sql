--
-- PostgreSQL database dump
--

\restrict OVFzvgMBYqAXraidjtAJvUicXTfNlRLQBIRswfKsihAKCrugbSjXQbU94ITOF5v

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
3001959528787821000	\\x3067fffb1a9d1c203cbca369b07b82a3ae95f510d596a95a1ae5333f0f95ed12	guarded	1	\\xba066680ab747905f2569f6c0b854dc013929f856bad368f2700dbba3d9add08	LMS-SHA256_M32_H5_W2	Sign		\\x2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	\\x6369	\\x000772656c656173650003322e30	\\x		\\x2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	2463055283410666383	2026-12-31 05:37:31.912063+00	2027-01-30 05:37:31.912063+00	1	\\x0005616c696365	\\x	\\x2674dcef4a4ae870c22a3bf51a216d2b	\N
8410092989638866877	\\x2c56c9ec8f903bc1eee53ff46804b9d8953d789150e2c9a69bd4b874242db603	guarded	1	\\xba066680ab747905f2569f6c0b854dc013929f856bad368f2700dbba3d9add08	LMS-SHA256_M32_H5_W2	Sign		\\x62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	\\x6369	\\x	\\x		\\x62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	2463055283410666383	2026-12-31 05:37:32.532602+00	2027-01-30 05:37:32.532602+00	2	\\x	\\x616c696365	\\x3c0e11ea56bc634cfde5bab12c235ced	\N
4245391175581413673	\\xd3aae7d1607e53ae5b04c63ce14c3a242467c3f2436aadd920862bd503880fa2	guarded	0	\\xba066680ab747905f2569f6c0b854dc013929f856bad368f2700dbba3d9add08	LMS-SHA256_M32_H5_W2	UpdateKey	reserve=30 auto_promote=true	\\x	\\x61646d696e	\\x	\\x		\\x	2463055283410666383	2026-12-31 05:37:32.995554+00	2027-01-30 05:37:32.995554+00	1	\\x0005616c696365	\\x	\\xdd5885e37dba060d82199a9597fed735	\N
\.


--
-- Data for Name: approved_promotion; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.approved_promotion (name, approvers, tag) FROM stdin;
guarded	\\x0005616c696365	\\x5c4478f8edf2a628e18f49f501c4b797
\.


--
-- Data for Name: database_migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.database_migration (version, applied) FROM stdin;
1	2026-12-31 05:37:26.629606+00
2	2026-12-31 05:37:26.629606+00
3	2026-12-31 05:37:26.629606+00
4	2026-12-31 05:37:26.629606+00
5	2026-12-31 05:37:26.629606+00
\.


--
-- Data for Name: event; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event (number, span, at, method, caller, name, version, detail, approval_id, approvers, labels, tag) FROM stdin;
1	1	2026-12-31 05:37:26.781075+00	init			0		0	\\x	\\x	\\x3a1ac4322d68289954a929a75eb22aab
2	1	2026-12-31 05:37:27.250241+00	site			0		0	\\x	\\x	\\x93a5eb088a28dda63190b49030db0fc7
3	1	2026-12-31 05:37:28.521787+00	CreateKey	admin	k	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\x2ad7882e5f1367642e9c6bbb2e1446b5
4	1	2026-12-31 05:37:29.335532+00	CreateKey	admin	retired	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\x7d951d39b6f5955d7ac1311940e1512e
5	1	2026-12-31 05:37:29.899579+00	CreateKeyVersion	admin	retired	2		0	\\x	\\x	\\x861ff6e92ff4e555ac827e56304b61fd
6	1	2026-12-31 05:37:30.173098+00	PromoteKeyVersion	admin	retired	2		0	\\x	\\x	\\xe120a8f0aa0e37899ce8c2ab79a833b5
7	1	2026-12-31 05:37:30.507542+00	CreateKeyVersion	admin	retired	3		0	\\x	\\x	\\x9e22a218de1844c281f9a0e6fe5c70df
8	1	2026-12-31 05:37:30.816165+00	PromoteKeyVersion	admin	retired	3		0	\\x	\\x	\\xa18f6f5d48a50463b515377394e0a01b
9	1	2026-12-31 05:37:30.971522+00	DisableKeyVersion	admin	retired	1		0	\\x	\\x	\\xc74b43413110a6f1bb26c0dabe5351b6
10	1	2026-12-31 05:37:31.130898+00	DisableKeyVersion	admin	retired	2		0	\\x	\\x	\\x23e183d568743f799fd7ba20bb0b0762
11	1	2026-12-31 05:37:31.295297+00	DestroyKeyVersion	admin	retired	1		0	\\x	\\x	\\xedbb86f0c9efebd8cde4cb4c95c920d5
12	1	2026-12-31 05:37:31.511517+00	CreateKey	admin	guarded	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\x6ed8dabfca4d38d32db84c7a79e6bfed
13	1	2026-12-31 05:37:31.915563+00	RequestApproval	ci	guarded	1	Sign digest=2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	3001959528787821000	\\x	\\x000772656c656173650003322e30	\\x73df43601e351066888ca7db98035934
14	1	2026-12-31 05:37:32.153449+00	GrantApproval	alice	guarded	1	Sign digest=2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	3001959528787821000	\\x	\\x000772656c656173650003322e30	\\x5fc293f0b266c2fae6baf3cf202f722b
15	1	2026-12-31 05:37:32.53561+00	RequestApproval	ci	guarded	1	Sign digest=62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	8410092989638866877	\\x	\\x	\\xef435518a92a238ea179ff89035b8cea
16	1	2026-12-31 05:37:32.835611+00	DenyApproval	alice	guarded	1	Sign digest=62d6c2330036f64bcf71b95791743d6c77c38e0d7c8cbedcbc525c77c57cf0ee	8410092989638866877	\\x	\\x	\\x4fd3101205650e880ae18c76cdef3c91
17	1	2026-12-31 05:37:32.997099+00	RequestApproval	admin	guarded	0	UpdateKey reserve=30 auto_promote=true	4245391175581413673	\\x	\\x	\\x0d576b64a06040a2b46c2b8d49b45096
18	1	2026-12-31 05:37:33.268338+00	GrantApproval	alice	guarded	0	UpdateKey reserve=30 auto_promote=true	4245391175581413673	\\x	\\x	\\xf87c73e385dfbf484689a0bfb32f8eef
19	1	2026-12-31 05:37:33.447626+00	UpdateKey	admin	guarded	0	reserve=30 auto_promote=true	4245391175581413673	\\x0005616c696365	\\x	\\x1cb2dd11f4548bd2a6c9c1a1477462c3
20	1	2026-12-31 05:37:33.624163+00	CreateKey	admin	stateless	1	algorithm=SLH-DSA-SHA2-128f reserve=0 successor_at=0 auto_promote=false	0	\\x	\\x	\\xd8e5c4ffe6df8a2501b4b0bb4e484459
21	1	2026-12-31 05:37:34.195535+00	CreateKey	admin	given	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false exportable=true	0	\\x	\\x	\\x62dfb9c9d82be9638c0df0981d809c38
22	1	2026-12-31 05:37:34.799566+00	hand-over		given	1	leaves 1 to 8 site=dc8fada58f0d069f6311485e54b68cd68fbdfd9c0b6fdf000f13f24d68a42883 package=d5132350934c42244c88ccd7f15728b2f7836b685448dbb6b72696cc00dd6d63	0	\\x	\\x	\\x4394c1f3c8c72306ecc1b7f535e8fd89
23	1	2026-12-31 05:37:36.067573+00	receive		received	1	leaves 1 to 8 package=ca4dd17917779e47bbe52b58f7d182acdae0b47d2faf1b5cf35eebfadc2b7006	0	\\x	\\x	\\xa17511007b3fdaa0e49e489648e35955
24	1	2026-12-31 05:37:37.569754+00	CreateKey	admin	anchored	1	algorithm=LMS-SHA256_M32_H5_W2 reserve=0 successor_at=0 auto_promote=false anchored=true	0	\\x	\\x	\\x1bd794835305a8812a0ce5ae1eafd04d
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.installation (only_row, kek_id, witness_id, replaced_witnesses, set_aside_witnesses, swept_at) FROM stdin;
t	\\x948ce3d2be4eb578	2463055283410666383	\\x	\\x	2026-12-31 05:37:43.900012+00
\.


--
-- Data for Name: key_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.key_version (id, name, version, fingerprint, algorithm, state, next_leaf, leaf_limit, skipped, created, public_key, kek_id, wrapped_secret, wrapped_tag_key, last_signature, progress, leased_until, generation_failure, advance_step, state_tag, in_step_at, witnessed_leaf, exportable, range_end, elsewhere) FROM stdin;
6218517532928301383	retired	3	\\x41a50e3b37e565239cae94287ec5aa1eb25cfb47dd4ace41fd0c100acd7a62aa	LMS-SHA256_M32_H5_W2	1	0	32	0	2026-12-31 05:37:30.435662+00	\\x0000000500000002247f6acb7ee3eea4d3d8d0e684af8fdd3051e7a55f2f576ab0ed60f7a0eb683e540b29d73f9ebe2ef923fc9c8912ce2e	\\x948ce3d2be4eb578	\\x407fd825192616bb1b83ceab02b2e6a4a5d5330faf6562978e8a0ee2474aa48a3f114006b306c320af3f2df854bcb80fe9a1468e43d0ad4539897c30b25546afa44fbf759abe3f9314102c0d5c	\\xe03dead195b05b29cbad89fe24940cfe89a0aaa07d959812fe0cf09e2e1d981bc8fe46c7be0004939e6e799ffb3ea7a8c4ad2cf27019fc469e1d84bb	\\x	0	2026-12-31 05:37:35.535573+00		1	\\x1484559584eb5e16bd7e9250bda03e4f260be0e9b4b7d07b1c5286b9d711da34	\N	0	f	0	0
254003208156000858	k	1	\\x8f280e0c4a6d111c1c8e6cd834d0af22190ae5aa1645915d5d583f9c3394aaa0	LMS-SHA256_M32_H5_W2	1	3	32	0	2026-12-31 05:37:28.45356+00	\\x0000000500000002a2b4a356651cb6736bac8521bcceae0eeec2ddf99f2c5017629142d7e3c39abbf60ca4c0e60f08d1b6cf945d9132b098	\\x948ce3d2be4eb578	\\x54b1b1a1de31c252ab8631ff49c50f6835293bbb4cfd1c9d4564d9029086f5599c090b8586a57a6c9649fccf33c1a0f1412a2f90b7686d058aa80037e741a007d2073a942acaf2f7214db86d34	\\xb2475ba7843b980727a9dfed19ae504d23726e9d350f1bc6d586de1c76b9fae955546b91f1efc3b62881422b63cc9057350e98291139b43d4449b222	\\x	0	2026-12-31 05:37:33.567589+00		1	\\x5a06e403cc44ecef738a9160ca6912c46f2b4f179670be5559a66a3416410039	\N	0	f	0	0
6868993197140875158	retired	1	\\x5d19dc67d871ea1f7d1d17439a4180608b2f080f1e72cd15aef3801b2cce4d59	LMS-SHA256_M32_H5_W2	3	1	32	0	2026-12-31 05:37:29.273805+00	\\x0000000500000002b9ba10844b03d364a8958af99829b194d8cb39532a6458a1ffff30198c21ddb0356e08a18608fa9d085507933c9c1697	\\x948ce3d2be4eb578	\\x	\\xf8b4e518936b583d3bcc28e03ab258b7b7630dcd73004cbb70604049327e35a5de7ef8a7dc0cee2896d0c28f10c6bd6c2ea1aaef8c21ff1804864c5d	\\x	0	2026-12-31 05:37:34.373603+00		1	\\x3607cac2aa4a24b93da3b0ced942c3ae02d0893354ae8517620e167c4e4e9acd	\N	0	f	0	0
1733309912992763781	retired	2	\\xf74660ab1e6618bfdbd44d331ba87ff9af55c3316b81269007056dd5e9041a46	LMS-SHA256_M32_H5_W2	2	1	32	0	2026-12-31 05:37:29.823624+00	\\x00000005000000027ea000f12126a7ef10250e4c9267f09badb46a233affc51d37035f507f3bfe4c7c396529afe7f39abdfc0d8494819ca6	\\x948ce3d2be4eb578	\\x9deda566ae80e1eb7ede9222d0ce737220d6c0e05975d44203a4d36c2c60bd5269b52aaac3f4fe4fb354953b9f1582c55240ac0cde8b2ccda7ad0266ee2fbee0f0ebeb1f2acf153ae4f18bacf8	\\xa82c4f581f36dfbb462bb4698658cbc11c73faf8ebf4f10fb66cc8b7cf17305b704632df00c3394410ae99708ce9c780689f647021eede3b5f2237e6	\\x	0	2026-12-31 05:37:34.930361+00		1	\\x0b72e64e0e6919b65ab85c799f3e469f3615756c87723815504bbb86bb683bd4	\N	0	f	0	0
1746553563888623546	guarded	1	\\xba066680ab747905f2569f6c0b854dc013929f856bad368f2700dbba3d9add08	LMS-SHA256_M32_H5_W2	1	1	32	0	2026-12-31 05:37:31.433803+00	\\x000000050000000294367d8c044c0a71093b1e964d7b072899c3e3338b81281603b73bacdf6d87d88f8bb3b7ab9d56025acedfda59b5075e	\\x948ce3d2be4eb578	\\x5931e3c9f675aa7d363c7c2351bc45392fa62db8b7f4a9ca964ebdc4bb06dc4cd138489bb5b0ed700f8c7d46fc9c13fd5003fe14536095cc8091fd457a6037f6cf0425d5c60e0aa8009f702b1b	\\x9772f031e618e128248356acb2adeeeb7ab39de22cac4afb79d9ef3e0e396dc66be4e55a8d29177575a9b715a37b61d811edb3ba2b3255f8cb3f1ae3	\\x	0	2026-12-31 05:37:36.53556+00		1	\\x9294f976b0bc6ba06034ea547cf9618758ae29e6823488fc1681632e3d7666cc	\N	0	f	0	0
1011210198793242832	stateless	1	\\x7f2651077ae3de9fb28251c4137fb8ab99f131871eb1d7d998cefca2d1ad73ac	SLH-DSA-SHA2-128f	1	1	4611686018427387904	0	2026-12-31 05:37:33.544086+00	\\x2a5c2afc9520748925e31bb2dff40a3ad87fb22249bf368eb5d556218a974f52	\\x948ce3d2be4eb578	\\xf93e203a5ac9b1b29bfde84046b8706dddaff0475e5aaeb3ebd66fe006befd32775c282f8cc1b337d43ffc2562a014380f1067135e6bf2bff3b007b7d0dec9f3c976bf4cf15714049ddf94cc0f	\\xd8a4ebf8c2da17a084e6bf8cfeb5acd380fd76e354da03c6b28226506c2c13b6c4f76db27ec076d06fcec5e422b3c51d398052a6534c1ac36669649c	\\x	0	2026-12-31 05:37:38.659585+00		1	\\xfca28b3f0506a767d0546a7aa43533a191a84ae15963050a19146b4bb3bb9fdf	\N	0	f	0	0
3163545698195083219	given	1	\\x29612f1adf97b3fc21c88b2ea61797896e1516f7af707c4c4e70a5ee085494d7	LMS-SHA256_M32_H5_W2	1	9	32	8	2026-12-31 05:37:34.105069+00	\\x00000005000000023485789f684de44c0c080675a1cf6429fe376558457087ede485d95c22f09e93287ceef373601220865d635243d4e801	\\x948ce3d2be4eb578	\\x733b76d991e3d55b1acde90437166bf0ce7ab31908401ccbcf0e47f765067b46ad946e13ef109e4c02cb9faad6ad54f30cf8b79c6bded7fd0c5ebaa55017cce3305102ee07c66ab888c622a167	\\xdc453ebfd2b48584bc925d2ca48b45e04b02e0d8cc803778a7bc8498ab066a7383091f05eae646587732c29f3d2753cfb260c1ac1213948a9c022e5b	\\x	0	2026-12-31 05:37:39.227573+00		1	\\xecac24bf5d0914313148a5f8aa1bbe839795fb4bdaa48933b7bb0eab80c1b46c	\N	0	t	0	8
3481952959223868976	received	1	\\xb6268bc4f3d965c7ef4d1181dd6eeb347163a16275e7d80a0d55a8f9bf4c7f92	LMS-SHA256_M32_H5_W2	1	2	32	1	2026-12-31 05:37:35.992869+00	\\x0000000500000002db006abede0a49074b8234ce92c59c37dd691319a2592c390217f0cc804a6debf9654dd79a4a71647eb4aa5e99d1650c	\\x948ce3d2be4eb578	\\xf5f9922f3d22b406698eba6d7bbd8bf21fe4eccad141d4d8fb4001af90306a6ccb047d9a1be9a7608470358e963b52a53c29f57f81e5131723fcc1413e054a761cc03f5e294d52afff7536481d	\\xeee4a460816fb301d6b6ee0de9ad13852dce0a829a8415268bfc52fa52dbebfe3d19da763b85c081b9764fb7e6a89cbbce0d42d353f4da65e3bcdfa1	\\x	0	-infinity		1	\\x2304793e4e787f284420547fccb2b030325c2935701b5fcdf20a9ff216c25f9e	\N	0	t	9	1
572580594586113077	anchored	1	\\xca7e4eebfc72ea9eb451e2ef5642713754608a140aa1056c7ad23f54e5ab08a5	LMS-SHA256_M32_H5_W2	1	2	32	0	2026-12-31 05:37:37.447389+00	\\x0000000500000002b885dec9d3c286c0a522d8aefd83134da4e4bbd56a2a14ea69cedbcfd40655230dd3d07dce81b184dff93bf86f8023bd	\\x948ce3d2be4eb578	\\x270efa3c2d5ac3565fb5b62dc67066f569063bed6adaa2eca1015108dc974d3ad490a0775f4dd7277f642224fd3ddb0fe051d003cb5d97e6cd77ad89388f033962184079f528866f375dcc4f81	\\x582d42d0fe33e5ac0a4ddbf64858d402ff9d28d5bf498988893755acb5e606cf8a0a9086afc7254dff75cb18bbc8369f87c32152b3769d46244d5bf3	\\x	0	2026-12-31 05:37:42.574718+00		1	\\xb6c82002931e79c232ebfa50fc64beb5bbd447006f2dd08775360e9381dfc70c	\N	0	f	0	0
\.


--
-- Data for Name: leaf_range; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leaf_range (key, first, received, span, site, package, at, tag) FROM stdin;
3163545698195083219	1	f	8	\\xdc8fada58f0d069f6311485e54b68cd68fbdfd9c0b6fdf000f13f24d68a42883	\\xd5132350934c42244c88ccd7f15728b2f7836b685448dbb6b72696cc00dd6d63	2026-12-31 05:37:34.799545+00	\\x1d4bc4f48a0a179cfc6b69bbef3b9125
3481952959223868976	1	t	8	\\x855ce61ecfcd78fd639841fe6445f0009b55aa3bc6ef02d81d069cb7bd05be9d	\\xca4dd17917779e47bbe52b58f7d182acdae0b47d2faf1b5cf35eebfadc2b7006	2026-12-31 05:37:36.067548+00	\\x208e4ac69701abf851e5b12460854081
\.


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger (key, leaf, span, at, kind, digest, retry_key, caller, tag) FROM stdin;
254003208156000858	0	1	2026-12-31 05:37:28.887573+00	1	\\x79f076abdd19a752db7267bfff2f9022161d120dea919fdaca2ffdfc24ca8c96	\\x0bc6fccf0b9c931f004be54cb10cc5fe	ci	\\xe125afc842c9355e43a4c0e142b80d44
254003208156000858	1	1	2026-12-31 05:37:29.019638+00	1	\\x16367aacb67a4a017c8da8ab95682ccb390863780f7114dda0a0e0c55644c7c4	\\x67a519a3447b3c8b6b40d8f00e24daf2	ci	\\x5d92ac8d85884ea6109de734347778d6
254003208156000858	2	1	2026-12-31 05:37:29.137622+00	1	\\xb1e99324505bd32da0e1f85dcf5e19a09db0481e8a15f62c41eb320304a8e927	\\xb3bbcd5cf6d8f1d5895f1484fbf32de8	ci	\\xd89dcc06ea42e9b065c9447cb201adab
6868993197140875158	0	1	2026-12-31 05:37:29.703607+00	1	\\x7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed	\\x986bfb6ba35c8d70a6e7d3fa7556f2e4	ci	\\xb545022efa30645b128b04dafe3ebb00
1733309912992763781	0	1	2026-12-31 05:37:30.315541+00	1	\\x3fc4ccfe745870e2c0d99f71f30ff0656c8dedd41cc1d7d3d376b0dbe685e2f3	\\x5d1b4743e2b290d2a0bf3e8bf4d66cd3	ci	\\x453b0f4f8d0f4ce1c823e07c78bfae59
1746553563888623546	0	1	2026-12-31 05:37:32.330426+00	1	\\x2687f86ed6784b8a5fca36e6c468e12aa44dc3c7e8137e3160d1a95079bdcd02	\\xfff99945b5de492246d22f62e9b038a6	ci	\\x3303b41aadf10c4ffdf1adcb2d66224b
1011210198793242832	0	1	2026-12-31 05:37:33.959058+00	1	\\x56bb0727afd0d652318ca2771ae69b3f63f21bf526f4ac8e2e0d8599a9362549	\\x1ac9d6b3596a8ff21615624969b2ccae	ci	\\xd92807989a49ea2c1ea09504baf5352d
3163545698195083219	0	1	2026-12-31 05:37:34.554806+00	1	\\x5b729e0f619797fd61108a4bb177273222ad9ac5538299c8386f061e29046e60	\\xda6d37db6f1932fda50d5973a34582d2	ci	\\x5bbe37a3fa4c3e146e3d7a699442be66
3163545698195083219	1	8	2026-12-31 05:37:34.799575+00	5	\\xd5132350934c42244c88ccd7f15728b2f7836b685448dbb6b72696cc00dd6d63	\N		\\x60b4b01ce9d40a322c4d1772e3f4c21b
3481952959223868976	0	1	2026-12-31 05:37:36.067599+00	6	\\x	\N		\\x07359abbfd91df65f8c44b0c21ac0fc0
3481952959223868976	1	1	2026-12-31 05:37:37.313044+00	1	\\x318c5ad51e9b36ff5924ae323dd59031245413a3e0f2aa3e03cc42902e9e7acc	\\x2f3c0bc19cdb50df35748546b48b2b33	ci	\\x0a9b95d5ee16dff93e0ded76de05de00
572580594586113077	0	1	2026-12-31 05:37:38.223601+00	1	\\x7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed	\\x986bfb6ba35c8d70a6e7d3fa7556f2e4	ci	\\xd869c3b0259b0f20fd7f53b335714ec8
572580594586113077	1	1	2026-12-31 05:37:38.499606+00	1	\\x3fc4ccfe745870e2c0d99f71f30ff0656c8dedd41cc1d7d3d376b0dbe685e2f3	\\x5d1b4743e2b290d2a0bf3e8bf4d66cd3	ci	\\x0fb9730f66a64f2e5cc35fd7e4f53e76
\.


--
-- Data for Name: ledger_note; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger_note (key, leaf, labels, approvers) FROM stdin;
254003208156000858	0	\\x0005626f617264000161000772656c656173650003312e30	\\x
254003208156000858	1	\\x000772656c656173650003312e31	\\x
1746553563888623546	0	\\x000772656c656173650003322e30	\\x0005616c696365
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
t	7847089244932262985	\\x948ce3d2be4eb578	\\xa29d253f1da78ba908991e3803f25f903082e7e5d752ffcec3a2b219328bd54b5ac50b379441eee3a3190597e7185873d92d0b0a39ee54cd146044fd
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
anchored	1	\N	0	0	f	t
\.


--
-- Data for Name: site_key; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.site_key (only_row, id, kek_id, wrapped_key) FROM stdin;
t	2533004776324690923	\\x948ce3d2be4eb578	\\xb93196b303cc34dbdc015c5dcfcc0fc2e068bfae3aa12ad6117c3d8ece158cc9080c64641ee90de94c45c6b3da814ceb22e3cf3e0b0ade2be5bcb4bfe131c6642c649433f8da698e19e737dfe05817bbb3f50aef86319fd23d27a4c436b4acf6407f7800b6730d3a125d95549b254d4098e0f4d0b00deb1b504082d9a8e7172ed1650e81a5bbb947608689ba85671cfe3e4651ab4efeda17809771bab40477f2e03c2657cca8a789ac62d1461068e461ddc46d15b5af2596916d87687d9e4daa74192e34ea1fc2b17dfbaa555d7134f4ddeaf5cdce80bdd55cc6f69619bfc49a5aec65c529cf4dce1552558b2531184098d627cce7afc2b96bfc2656a7ffbda91d51d5e43c44c30e77edde430fe0f309e7a815cbf88cc23fe9c070fe03a0d3a16c0e30aa5416c0f23f3561122155db90495ea3bcfbb57ad6c22f57cb7876b6ba7cba41637360eaae6061c22052f005a5f5fc484f99ef5715f6070f968ea051eca7027c60fd75ec32844fab56539bfa555124990bc147155e0f897b895c1f64dd438f3e85b542b57e9f2aa203625966b442676215fca7f7a9a26cdab634a5de66c2d2462389e52fb64049212e71b24e6aee91d33962518c6502460b9746add9b3c5ed40ccaa3b37367ee8f9b9969b4e5990ec13b3244bccab15b82a6c95dea15e31c940d4313b47a1673af5d406d9c239d1c2f64f998e2f9c6e43159017614ce7792c5ac665e0981d3e269feaef112b69effde53f7752179f476f628fa0831abc4c5c6461e40f7d223e2e225eb2a132f5161ecb3e680751d22a5244f43a39764cd08bd0c90ebc6f147113f52ebc540eb2183d24efab6661511bccb904126433a24af6630cce49fee72ac95186f2a01986d06b60140a2b6a17ca3e670b1f88fe346b6e59d13dec9cea412f7a177189102e45e46e974312fd615ab9f11a617cce678372bf2791c08aca2fd3a64c4a5ad769367a44951cf54cf974f5441dd112de464d6692a09a6f4671dd294b000f35dfa365350fa911233e5f8100490cc278b90bfaa70873abb904981f0e12d1a5a08c765cefd116ef8d45aff11327bf7bc3870276b459cfbd2d153519174db013d475a8986b2a19b52f5289bc4833c1b6dc52f7cf539e3da1faf4cf3398b80d6b17e3d9a864c4744a8c1eb185e7b35fbe28ca01f9d1f7626e7adc266798daf52c93677078f372bc510abcd25659a0a35fc5eb4d8e8bab8c2877857e802add7ab8d6b95a35c1e404f2fdc3bfe991d3d1f8302cb0df12b060979e14dddbda05089ac616675cb01ba8bfbb980cfa6dbedac165d26e7c117d8453939b8f9d7049b4bb7d070eb9d8f6acdb0bc7a3b4393b5e09289f0405a513ce4851a00ea60cc4308f923ad57e6dd1644b7c66f965b504b6cf97d2d87cfd3205eda3ff4c1b7351e41c91d574548a212a83accc02371842535de2928f7f456fe3d521f6bda50cf61112afc57475b2825bf86cd1838c94bc20d02efb0af21f9f8c775db6db23635d05af847c79517bebe1605c5c32bd6daedb5d14b4186d3ab1c4298be729ea457b48c0f3fbf357ebedf29aa100bf68bc81837af97ba0237c6c70c7e79e8968d4a3c5abec5f9e46dec51b23c6d11c86aaf5d897e151ac48aeeeef73ec1351bf0314fd62185a893bf841edbb8ef8d8bae5ad28dad4a11a05c5f4726bedc6f5df6dd0799625c7a875972bb440fc32c4251ff1ba5089087801d9c1a74ee8589a24032e5caabe0732c1e733f492faf1ec2f72388cbf8ffe6f94a5119f764d134d4e007b59d85cca0354db42211301d6d3f85dc7e3d10564fdb775cf38e0a1a0bb61d85a4cb883fcbf4bae062c0bdeefc430e07cb5fcfe729116efc236a1be0a0eaae99e946254487d65d04b515d72ded5d6484d4aaedce54b8ad02b682ea9eef1d50005b8ed6862c4bcbe10adf43b4eba836db7b19356975557a120f8083f6e181ef30666674146ce621a3f82eaec071a814a697403f44324c2c665f78e745fa47d477bc19bfacd4d0d5722eaee452a2f55f9634d6a92480979277030698befd52a7c7cb4873c2937c4ce8fc9dfa70e521b18ce694b907a6fcead611b5e551c8cf0ec7679795325d0ffe3354acd33847d2497e905c4f76266ba676ed329b40aa00a15a081acc1d1c8651d2bba69d45132e84d7465ac543809cf5823c44a77c848f7befce07c5e3dfad7c78a358abd5126cf33e9511085ac752b6e2917cd3749180af82ab9845312250fe7dcb69314f32aa9d4003a25a0ed9d461a6191306f9b9c1dfef6cccb2c0b0f921b0254ef786fa40cfddff87e85f8512b2500fbcd8b65e3ee6f74dd78227258388ed3c2e55ba880adfff0c8db0955c6472f40324ab3b37867952ab2d2269655cc3d4873052e60c5c9068b83a398b0bb47fd8f6ef33ebc5c3ff64597412aa85a7dc68804354d3c7d29b88515e8a83a7784d33c51908e2e6682af3ab8afb8788df1966871e39523d5d096a8c81d7bd56da8c7299ae11a53689a78f7989048e0c066d356ff706df50825fd235744f856fa93c187356a798744ae1712b03383f5ba022ec09e0dc2f575e34821dfdbbec4e78a776e0189e6e456434d56a1df7ecaf706940cdb70111123cd80ed220489ae0aebd934ace38ccdc8f3e7d7dcf51ec185e915f2bf29e3d2274a76f1c561e4626ee8beb7be51a6b8558403072ef2a4fe038508141cee656d6215e8a60173b72065869457c9cf8000c0d488dba1b84bfd46de12d49bd462210137b232de9916f1ea31d2ba05e0b5aec5ded70bffb6e4cd4d69e329d88e310c1b961a03ad7c751a6a7c231695286ebd9ea51c0f2b7ca994c61f80556c8890d164835f94813d63d546ee1250d8a00f4dddf136281f9b49c7e6c79742990e18b7105fed6ff735584206222165aa2ab9016f463ddf1cd9c34271ebcb0aa79325e4f571ae0c6d2ec580ed579c83e656ff1351edecad44eb3e4915869364348928a1f5c2b1f43829239890da778d192140aea6d2de4dba758233f00a1a5574a9b12c937a192489fc40025e5974eca1bac92d7cec0211468bedea7415818968f728e4cbf638ada89e78a4e629fb2eda66331aee8e63719d08a7c0880325e0e872f14ac0315dae6ab9188e5eaf6c66505176c542979be374253f78ff9e7a5fb2fc761eecbfe1d8bbc89a17a467c4d48e5b9d230f7deb1bec79dba764e7a7fc4a7237278897d7910f45c438c1bdbf3bb4c8b7d128106b39fa41de18e440d53bc86290f14b04c2eba662348dc4ec9dac29de9926f9a7e8e09bb8c4c966c9c2315a08e880aaf6dd634ed672b84aa96cf61fed437afec5d3c30db852b91464ec46fdd746d7c0927603510e73389569cb42d3f734fcbcbc82001defe13595073b9ce0bae87d1bb520bf8b834db9f3847d09988fc43065b9c9e08416e9d16b8935b1d130749439d0cc8e9b50b6162c3a61d5516f8d83a012ba503075ce3a93e68690d019c775770b9a4a7f
\.


--
-- Data for Name: tree; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tree (key, layer, tree, endorsement, tag, leased_until) FROM stdin;
254003208156000858	0	0	\\x	\\xce9986d09a218e938029137e0b3dc74d	\N
1733309912992763781	0	0	\\x	\\x14bc0a6fbcc8984fcbb379d7c3ab15b5	\N
6218517532928301383	0	0	\\x	\\xf875304248ec707570d781ea87ad1187	\N
1746553563888623546	0	0	\\x	\\xffb84d497e2b1bb3355c6ab41e9a3d06	\N
1011210198793242832	0	0	\\x	\\x9eccd26e1bf36f6d36ba86482a56587f	\N
3163545698195083219	0	0	\\x	\\xfe3e71954a581b0f1074d901c976c9f0	\N
3481952959223868976	0	0	\\x	\\x78510bff8d0941058d8cc104c370315f	\N
572580594586113077	0	0	\\x	\\x7d469e9e5edae4510b9ca2d74c81a68f	\N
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
254003208156000858	0	0	0	\\x11ae75b15eaa52871621ae0cdf3bdd8ae67b06a8074ef7cbf4a231da4d50debbabfee1a3743d6067338f5af3519c6e6e2f644c2d7ca6b262d5846bd0fde84bc4e63a9e6a5f41aa7554707daefa0fab76c98451683bc43454d534ba7e8ee525b71e59d724ac575ce63f53b20d15f8112e582f8a922f3a80f230cb7cb5da1d9dee2ab9479c4f4fe646abf3321f7349b63f22a8ab19d206bc20d026adc76f390ebbdafca140a83b1a599ef278e8cf8b80ffff322eb4654fbeec1596f7af112c9653a60fc9fe1e790ce42e620f0b923516afef8e48772ae749bc0d431a44319284047be32a2ca60f1dbbd96591520ff53da464132f2d256ed34b7a05b860f932b8af6616549d7f57b5ea3cbf9f2f371e82d5981966bb16c433f2bc8d04da8ebc7c00e566382ab4e29c28d4fc29a83379a146ebb6966cc8d7be78fee4d648fde95506bf5489f3489e4108fecdadcd80901c7daac6a482dbb01b9f71d3ade5946d843b80ca5c0a84e9b396bf0b3da80283bd19bb617407c70329a687a479e85c1e49a22de433d1ff896edf4475ea0adb53aa1c31cdc7a09ecae7a2c68f6a00bc35587390e93849c41bd22e8ca56a668c11cb62c5119b5a960019a0d3ada74c3ce47722f00282c338f79ccf631550c38d618d4cc971ae467e350a8116a4e7002522300241063a7a5279bcb4c787d1f35bedf1e91c76231f4d70467f294227d9d08f09655cea7bc505462e1669dfc3872aea53d653ff1a3974c17aefa4222b57c8e807566e15cc933db8a9d1b8573ab5ab1b8eeed205910559992241e2f64347de88ea75ba4481b42ff7bace4301b8d936faf23f1bf65752edb7626b4031ce969592608625f55122a02ae2cd208ca22896e69f713418f47e7bae90b9ccc29d0591dc11b6a6c7860ba4e96d17d876892572d1c98c25fd931c9ef2b93a83eef0315d961a364a64cc5cca300c628f034f73fb85b9ed7e9348e765d08991b906e40b63838c1a05336bc9393fd77c3d606325512ce6216083fe48008b0f6409eb90cb62463827906cbed365e5efae0d8c26a81ccc21159dc2c2774408c7e0e8130c66237217897b26d755b938ee0e6810181c5d3cc0b2f5204ce1abbdabe9f58253b23e3e3d32ee2819a60aee78ae3968446a6329317ea7cd5e8d246d1fb5ee880a02511d25075efb84e8578d474bfd2e1ada21e5bc300f8947593d0465809bde17f6399765712ef16f161a2f9ba36acc821d7ef2013b089500c4b2d1bdab58947c6aa253b1d40a9b0bebaeff56a2168819e474fddd74839e002e1ebe895a069bb09553a3e46142f80354a97e840367b02b120b957ec59232cb46f68ed18f6d5ce584aab2126197bb19fc81109e409ddb6f6241a8a5160ac50b5cb039094404f7c835f9960d2204f13befb5429da18849c3459d40bc03f17e168705abba53c14e7c9e602cf7f5bf9e8aab12c0e548b7c7c0368396dd6bc3918828d914dc05794dc08a013591d607f28dd028647f73c242774ab90c770f2156b5825e4d3937cdd586beac7305f136b9da949fe08825f259dd58cd0a8c3242bb02dd320ae1cb1b4d73b92a83c444b9e9754bad687b2ae75592b73e7b25ba7395461775058dff6553d107006df3ae82a3e8e330ac74eae85a09b9bd9edbb10a25f11597848c1af599f0032a4e0050760333c844f540b5471a0de168212cd57012c293e8610e82c015095b025799e52d563138370af18236ea12038b3aecd7d3dce5543f29d9497cbe0ada8fd04544a9b2a901c512377f20575d03d8db666feb1d3958dd9675076045066b501de940f41f009dca75614261367bf91309e23d44aea2bf297cb2f6a1b8516bc3704a30a44acecb367c5d3a464d96902bc37040cd36f29624997aca0c28f56c29f150eef6685f37f367b1d3567826f7570541ed848f49d270ba6b6640b7b962dd3761a0fc892b8eec8bb1334ab89e53ce66eb5b8d3f61e64110881a2b2d18d19abd52fcfe241b49041238f57d9ba2b3e0313354f66bf7836451130cb420a8e28172bbbdfc7f04f17e1480b6012218de416a3ec1727c573a9f086dd34a5a2477ac1a64b01c49b5e7dfeeb3ebbc432710e813e1f3f9c8d9efe8fd0354ed633171aec30ead5a56e4819435d68ad8d7a4ba140c0cb831026ed18e5e8d920d4b1bea5d876cbfa092d2a604cd5aef4df55d9714dd8cbd7c6849ba651188990a812120e383242e4930f5424392033e1d99b723a6ed8715bfb10b41c18e543c60fcf48f3dcf51843a6aa2102738a83eae2c5bbba6c6757ccc788095d825acebf1dca973aa5e1fa9e952624439146049b5e0ce3cc0c16cdb325eca8170b24123080f794cb7e56aa9756356689c5c7cc640b0cfa7355316af6f2fbe52b30a14aab199f30e8377b0494aa5d827156b183440ff2020bc83aff156d3efb4d8f4a5a46b5c49c37d1cc5b748c41f439d25bc1633b8e7fb19d93ed8132af88866c5346cda4c4be1cb49277ec83b69bf113a74f06522c0b3ba56ec92631821cd5087baf597ed2170e24cf59ed00629747a5045ff6178dd1056f5591caebcac5db6cf3681a3301037a0bf0f689a78fa829328886c9b7e8140713267bff8f0219d4f5e2e449f10e52813c63df9f4498471bc611886feef5c9e530eaabea405cd493a239f093a040eca56fcf5ac9113945156623b8bd05f23cd3e3e67d958225cb321a33ba9763a1b77ccd94f88dddb7bd1b45495c7c9210d1cf756d29baa3ac9670ad52cfb3230a196040e22f2c69e4b95c8a57363aa3b34a99dd7502772ebb5d488bf5006905e45a596647af5eec2ddf99f2c5017629142d7e3c39abbf60ca4c0e60f08d1b6cf945d9132b098
1733309912992763781	0	0	0	\\xec437bbaf8df8efedf91c98edd714b2f7fc469ba0fee06adb791aaf422508734cd57e1140e9d749547c96b6392b59716de96e80af41a3682227edb30f56dd99a3f6d22d5d1897a2e42e8978e638c5890f7df8d4bfd09e0630a1c0a5790f689284926330a3c42a238afae4952eae3fa50d891b1b3c97e43ca29eb922d6b08f5a486c696947cda2d91de2b5c0477786607b14414f6ba3284d82613054369bdbb84b6ec4f8dda75c70c61fb918e15dc75c4f21318e7f40e0bf0dc9659b99de1cc12069239ea44242b18ff482c8968d79532825ecaadf4c31d7a3503deb3b072cbdd16cf3569f6ab496fc13502e4c69231bb67914705c1d8fd493d35af8e2a46a6814698da243ad84233857883936fd3a7f640620e3742af279c61fdc31c7ba14a0011601dbe5cdbcbda08b1646d8054d85b63d5f6b0294eb605a7dcb3ad7cd8d7ec92958d5a7c8ca2b15e97fac9bb607dde9fe1c7ebd89f483819fd4d612ea399f55ca6164907bd1b41519f56bb55856a30213b9297f9ad7df7f14304e695fa69649ec98df134ed99e319d21830b3c3dfe70ef17d0799b8de7e16a25616cf8f10dc9f628f34649b8d14333c6eed97189eb39864559346796c8e2e66d645663409a52f0eea73594cbd114be24bffb847db7be86de1b74644aa18733a3e4e6d2f72ffc4e3f2ee2177c83a5a098653df394280ef871bc6e73ccc59657303ab48292a5bf85f820496dc3ef7ce2062d4cf4be868568fb467e9ee4eefea903e7ce883b832cb55b01051ecfbe78fbe358e46b0d6aec92395b6c240e9a9d405f494b25f5d965cf634f027f70163b94d3ebda6e7f50b381462553ae67aa3164c5f82402840b47199ad686138bbb74dd68ae1699ca22a91fb2b05ee352f090d5bb8d84f56aa021965d8a26887948f9cdf1badbaa283fc9e6d8ef60db654578bbae9535f5d4a33b6150a74e73e399aff05e66d38ad666ccb44369e2b641bf7c6faa82634f58161de0c9895f520b03cdfcd0360b820398fe61557f6f7319cbbda6ac01ae5ab208579572230a0d8d9923b03a866befca6d877b64d9d14b1801e13596d3efa00aab3fc0ce9fbdee6cf955c6561dd226d3caaae86017f4f2d753e019ba2d7e3610b28021e40222486ae5b56f4a3f70d91f2056566ae2fba3f0ea8bd8d19884088706957ec67dd6afdfae8c7e6df51eeb6e0e22858ac8b61c8aa7076ac68c9fbd62e28e8a4d912355a3a6c7d368a8b67d26ae1a90158c3cb426f00b6b9ede4aaa8a3d392bcb04d918533464f13b34af9cd92d641d7fc452b55e06abeb1688df0cf1f25f138a6afeb40e467676e4a1862a5289b88c508503228258ee819e6b9a7558e671e6b9e5f362193d3fb6a20b00401c189d7fddb3c10252c3d39a65aa319bb8146ec34f0d3b38fefe5a1b05c47d8fe3ee1244ce45088ed37872a5763176e40a89d8b1aeab3dd88b245a87c979214bc80d98bb03a16de6143981e2187be31a22ab4ee6ab383c2e75f7116f7d497816ddad0c963542ef3e4eafe5c3b1271c0c0e0cfffa0dcb7e12acf2224f5a073622eaaa198542a7a50caec774fb30fcee926c5f070c0a3636275564c306d6c33ac13b662d3a8e793a1277ef05f0c7bc92c56817a3cfa96ea461bd9e43f8e7dff6ca6f6376628573c34384075cd9884383cb92a842d3528b9f239dd02e20e580abe2617493da746b7da2e5409274414f303488415359533ce1473c738e674b42d04cf8949523c451a31a45d4dce2ed2455771dd5763eebefaee36add79582352801b6035b81ae54ea7d37e9ca182a08fb99a237946a2299c409196d8ffdf120196306dad8ae9d7fa1f2d124fdb3cd42b6ebacc666046bc25db5c320b14281321e50ae53af014707fd46c38ab54b695e2dd791986b81f9c008e0104ad879630a1e86f5c683cf0cdc35f7f25548d9dc11dedafdfcf614ba066e47ff193968a5d0db0133f5858f9a0fc4da31c009c11291acd33b2c7a5f874faf6ff5bbcc2a1bd1d661564a77189576a6dff78e691df61346cdefa250d90149a58802b5976167c97484ac2d0835454412927340dc76ba4ba73f32cee7236f0fa671db22ef1d6d13a074dff370d6276f12381310b1fecce23d2e5acbfcfe68a7e53e036630439f2cc1af1ec0a6d2fb91a492764fcc110c49ded83168ddf537167e1b097c42c208f6e1675c7c3f826f12989991aa4169c029ae090195f925d83d688b60b8c8193e009625092483e47776770c7cacb940a79b8600882c6a92539f7e93ade05f27fd7a31ba965400f51735e077435db16d8186f5990cc2878856377aa9344c31ecdb88237499c3b6b83d80eba02a2d96998f81c3f0039d6640b9d43e549237b6a3e7164255b93b6ff8413fe9782861894c391094df77a66bb77bc8978359f549cfa101fb45e2662ad0c7384dd6f53102ec882622f004b7c1f36ad43df332a98ce607df7636fb37b5891ae1f8bf9afb07e144b25eb5765a850d875fae4c4dafa37fc0c28cb75de1926ba00965eb69eab2be97c8cc077588f837375de43a69f3e3f7898e4b70cde6057e94567c1292d71f5e4c1217ba7d4c914a2d7bf3735e0e1404ce55369ceeacad2bd6a8e0a818da1b5fc0e0465649cecfdaad5af5d13f1f9f7283ed9ccef5f162612aff6417ab79f5cc4173870772d2123edabc20db6e70d4c20c604df7532af5962bdef1bf4749860acd74eb865de8fe2a3b19bfa3bae8112149bd690408ed61ba80e3d7b7b4b9a92af21ef25c4ee65278d07df4cfadb00e431ef5010527f0432bdecf7e8a479dc25b34d8e692e40f1dadb46a233affc51d37035f507f3bfe4c7c396529afe7f39abdfc0d8494819ca6
6218517532928301383	0	0	0	\\xe6ddef5632f6c84d45fb79d69040a724432454dfd97eb3c6362a69a5b4fcf6aa837cf8c68c604aa54e85516394c77f7db2a61652c7ca2555f2551d8cdd0a8311338c99c9ca7172612c3b4cfce3a2884a04db49038392c25021f344ee86e24476513f6e1c74da8454f5f33afd5ac627e1373e5fa054e5c9be1ad9aab199b7298d48c08bfb983fdf10e45d1b441f532cfba40a75cff8d0f6212b66d345d1b696bb44182704f20666add7384c95c53d939b909df4bd64d19c17719ee968cf26bf64843f0c8e1bb305cb67408cd7621f434f1884bd5ae94a1b43b71b4420d4890b677f28b4e712543267956cf6651891a06a83d58179993c9d4722e36113798fdf3cc267547e86545ae57c4d5cc30baeb195c8fa6ac08699bb4497ddc6ba52daf3fb30c1bf267574a59832e93c52abb82c31f6837aaa51bab3510ae4da5f352cf7c05a17c173424bad5bab3665e2e0903c2b7e0562c74e1dd2fb8fe6e1f1e0cb052f9a04137fadfcc1fef2bef178b8205faeabdb2b8371b0fa924028b950a42fffcf86093bdbf32f057b188b2077a31d5e76b091890817783929a52c726e781a411fe916007952f604fc872e376dadcae2624233d418b0b584b644a13692b2506a841f80fc8c76b4c6560375752181a802a57d7ca8b766d1f5b6aee1c299d8517015ff43aa749f67b5074564ce4f765c3cbc2309ed68cf36f4583cfcf9694cde99a3c61ecbb16e98d7bd54a627392e51356a00c311c3172bc284004735fbadf69b2df7ea7308b29ac7277d82fec299ebe282607146af2dae587d57ffc38da19f8a39ef1f63784f8326a039f1944bb2d686e2c386398a2430c0e635f19d8879b399a617c2e52939c1c12fd679463b870377427bdb0afb2b1de5e31f74a9d1d98320df141d9c51a0652fd43e6d6c3a64a4d7de79942e571d92465374d63d444ca400fb32711f7eb31b3780715e09e4b595610b7e61526a12577cfca31cf65d69984348b41dd04798868e0e62934c5b4d8f96290f8d414060f10f1c6d7a655ebd1df7c6c12cec1f5553fb7d0725ce6e078be0481a80f902fc52d20e66a83d79a8a18932ce952a81103c394260be092574c4db44cd2623a21806cef891403c3c1ec245fca41bacc53757240d8f5c71f564fbd7c51ddc8bf8d0bec00d38a92603ec8ac634786c1cfd28862463112ae425217b763ba537e6b3e64fc0604a488b35c90f8df0180d0e908159ba0e6d60c09ebb7263660386340f3701b65ac73aad8a99ae3dd0744833fbdc4c1cf9a4d17ae2c1b8fb3956a7c9c9f118db5d857fa01f9fd4080aaf08b9b1d842a4b0b692ea44559ef909340fd6599e4871a23cf7b4e7f1f1311d75bccb600c33a0e6e81042e752a56643bc318273d56916d7ac2893580fa7eeb43596b4f51603f875d99a13ab3d6e125a345686cc31e0f930a5c62bb644f77d1a25bb1c0bd7903d5d3df72bdc434d0bc263d752b784ba74b74b1bf71695bd2934a075508722ddcc177e0bdb69f61802ba0ea0e60a5711979d4a182abd98c5bca0afe03d2eeb9be25fcf25df7902933dac38acaff8ccac9ebe57e1039d441a5af0e0a4b3f5ad7d0970638a30f5431597e6f63878d93c11a44abb0dc712b277cc80ded89708fbf1ae1a497c6475660bd3b9cb5c08f8de54323e3076c3bd6a69242f86f9808ad140255431f0ba8f5ad16c905d77f2cbd58a7ef756ac3d9e90521e72ab074c15266780fd55d692ce30c19e3efd2a13090ea71c5312bbfc070efbe8d6d2388dc678c124bec2c1983fa0c3fa47e0eccbb1cecfce0f00f84ad1f47cbc1c9bfbba87d55dfb4be79fe4defcc8fa640a09b4d6f800aff7c7037f4be09793a92bd1666b1f6c976bceba64173e07d2726dfad50c1679534c0f8a8a2eae5b4552a9ae05868ed3f740cf363085d3092ec2a7ce25d643384198165d2173a73b700e421a7c69611b89ba9d6403d2cd895582d0f7f07c21ab19bc7554882ad24eaba2cade2c17728c2c2bc35abed6810fcba2496f487620265818198c4f1ee9162647a03a788d66bcdb465077899cd3271d8a4bf372b07dcd9f75b2931bf3bfd840e8a9d35075174ccad8c7d2a7a74e16f03d912d18c3d99970a24f16526c3a41e9ff85c15427918c2bac48fb4de5252627a71561676e584b323e4015039390273057b2bf8281f028780f73e666ba50cb2467cc6608639941ebde11006f44f71d569488dcf533a19595d61a314dc6ffcfe8c4eb9f03668e97ed61023d193bb1f92b1a05aa4dc0b7efea6feadc38a57cc77739aa3055ecdb04442fd815d881e8e76ea5d301c6cd79a05533813d91d9986cb73faa1ece37b061b840c37c3dc5fb00f496d1db938b17006f96f4b9b2e45851aed581ad0c3e1422bff2106ba0d4241ae8f7558173728f5ad5357415fc1d11e8394c8f297f488b8f36c5affd43905dcadbd8d2c8300cc6c1c135fe91c426d57e010d2c4f0c3973014a0a484a7eeb23396c1efe6579cc5db6f6870b622cd7242d8d0cfd6b305956f27a1ca40d1a7b860fd33e0c9b18ebb4bde87e7fd02cc3d7357bbe14b9c4833d3284c753eeee17da4712e1152e4bbb7252069534c64c7203c0302af6a72fc74c1a8329e9fd9a9438d840cc37b82cafb9b256889a7522740355d60efe0cbc10bb2dfbdd99a81396b9a86d75b87776ff0ffb0204cbce13e16ab48bd832478e3483cb82a37288837d0db3a94a472bd0246061dc932dbd8c0492349b9247d68ac97e5d542390653d55608d7edc2668e3d108c5e2ead400fa3ae7c98734a47aadc42b9bdc7a958b044c8e2a00093051e7a55f2f576ab0ed60f7a0eb683e540b29d73f9ebe2ef923fc9c8912ce2e
1746553563888623546	0	0	0	\\x475a7b0e0b1aff76e406ccc526f67d367901a65320f4c083816def96f636fee33e595ed8540ad4649b093efa9381657f1dfc1df6243a182389f74b526733ef73fc20af56b7e4cb459d05328e615febc0e12ae4b5ce3860ec0a3962c3fd91be368b38c21b94ede1a59663afa17901e7464663aeaea85ff31f9d6d4b32ff6ec98a0a568d663adc626a987078a6c0249196ed93112d378159893ade7450602425111db23d3246b7f417038cc7fea0786bd0e1797ef32c83b9ca9f50d95ab33e3cf1ec9d45ea4613a3f441fc0f304b6d9ec0617c05416102845fce48fbaf59e5bdd78399a9901b8b057dd0bb05358ccd5e9680a744352698ac89500197f26cd2c94b45cfc2d0c8593e5d9b71b292dc89174baf78bb9fc18563e145bc550eec2dc26b0e1f18466b1a4d7d8ebdbcfa1230e4c3ccf9c0f7e2a4626a6a85bf079b1267f18f5ea714096f220fad6c426db04e79eadf130371a9996da0e170afd429089612d35d677d12a11d429dc8b52a6c1e989f00e87ece0f37c9f6941807a344366ed2780ba5dc5864a600464e31922dff5a043fc76f95ee3177423cc38e4d091e73b4762e08799959f4bc9ba83e56188c629eb89add60153ef66e9cbcef6602bbe01ce90af46abf369e390ef534326fdfbc4399a604285a4d791bbffc40d5447314b53885a4b0f5d74cb0abd042c7f358792ecedc8bf385d723c60ed5dfb03f11edc8fb0cd47c8c32f093a71099c8e51a26d468fa90df189ae15f4d58328e48903132bce2b7923f5b6e16fd9d3f77820d19b347f730dd936154cca11c7f036354ce3f1b116e5bbf784d04f40d3805f37e0d6fe9dc030284257da5f81a7a07043b2732e9a1d6bccfa5b618c311d63fa5d557c78a5a634af3b31c707b5e4bba03bcd73e229b8c6b9ed54299ad37b18534db4e4bab0d20e8b111e7bcf586d0a4a99214cb2bd59297e663f01a70178284658a7617a0d4a1a7f9ac654c42d041f66716f5b8f7326bb5083312ae0a5cad5f9ed0ce1ac71c4274b74c8f3c6276a2bed9d46bd202630a22534b6c88f98a1c21b8eaa18bd498dd2b291fb235040af009faba913be79396caeb5100a3a89b0e0dfb0e5826a037b4d76c5219dedfbbebab9809613a054e8cb8f7ee79076acbac995e638f54e7000d73e6f1856eb95191ab8a191e74d831235ce0dfe55330edf1c25f255725e6b603cf12fe96af0933f6718ff6e90b858a4668bd6fc9138f8816bcba2bd4ce6a5eb6f67905a4f7012891d79f1f748fd13a6a9d566ed7b0eda319ba5c75fadeeaf694caeb00d00bf387114f5f411173cd303f2b15f19e4edd2f73e11e7c31f3fcd7dab85eba78d9e5b0f64187a439d1a1e15995e8bd898ff8ea492f08b942f13ae18ac68240798bf1894995d39022a0659c26052b8ba2fc2953d6c2735084d0be87db5b01d19b40d0ed8d5c52f2dc1f9c1bc4d96aeac67a82f789c00cd3e9cb5cb5bd08b5f832b4e45bb3d7c7584fe67cb03a2c64c8572938eea1516b805dbf161e257fa2c88ba8c7a5e054754c99496c736a15b2892a1a7a4938226ca1b13310026600385105e834e3406a537787132e1ad5aae13cff685397787de9b55b8560d0221a684e4fbf9cc23180a9456482b14a23243c0c696f15bf257f086cf0f156cec1a3f08ca90aa877e30a5a189e7a1eab0c14708a0e9b0a47a4e63fa8b3a9adb12295502a5d6bce1df9317b6a9bc79002d135c6f54037f60451ee67f8b5eb85ef88f588847f0d3207c80c8130fe58667d2a67284d1774dfd625e0ac52ebf061cfad07ff0a2af54c32fda33060c809e69c644f31c1a05623abf6425b4e81dbe1c9a04b4950a56b1d0d628c056883561a2c7526fe2fe0425de77da86d093db60e90275fa49d525beae8b01512d848b3c176093580011c5a287985e61d340c0e9c7d2764c97cf29d6c93d74fe5643edb112f2219f982ebf0c2c18174255853c07c4fa966f33678de203ee8fc66e8d8e23064e8d0920b31f1e612f497b01016eae1c6f075723b9e646a3b460d2489739a40d0485ded79bdd39d82f0767e8c72944538eae37343a084e7ee074bc17a85111b448387418d1d550c6f4b49c20c57f88f5dfb9bd8e78a4cce033edf90be168588614ca6d93e42efe46474a16a19f033e8e622aeece7f9efbf648f95a961a2403b4a75c5a56fac489876be245d89e0d66a401903c8932ca8bd4b7b3d5d565c637a9606aa2740c05079790f9245802229a8c0306da13bb723cbb6c6c51e66fa13d402b521cf6d1f1a0bcf11ba63241f1309e803ec626ec95143a342b111837a7e07970b1cb410c8ce014e1ad7896d27f78c6f150c1201436dbe67ec1a4829824bbdeb09d9de837c5087500160701fed5a6f9055353d1753a681674990e530e4ae3759f1facb62a6f23e0b1f4ae3e9a69115a1da0738255b933b76edc998a2356cd090092ad6484e82c82f151bb55545566527a12abaf2e573764428c969904dcad592d73231ffc69858e6b5b4aac938a6871738e4cf1f17c5e944ae7a218fe39ee90e090425165ac97af6b16b52030978912d6f5b868dbed884eed6205a42c343e252d2ac17f43286987b18b96b45f3a3fe9ee49be080dcc013ef869eaa6e6556bbe40125d5c5ecec8e1b29aaedec76b8e9c42a47ae0d45ab70860f662749bd304de45fbaefa2de0119a349ce2105887931c859dd8c42a187f22cfbf84b81a1de1c736e3a276ebf2ee0e41ef13cdadef23574a0dfd3eb7774accb7a0f500464386fa4a12a5a31154238903adf69d9271cb256ace5702082e3667d2429b543f0ec99c3e3338b81281603b73bacdf6d87d88f8bb3b7ab9d56025acedfda59b5075e
1011210198793242832	0	0	0	\\x66e1ef833832efd8ddc8421c339287a911448b7585f433e5a224fc722a4f058800562416853640502c5243a105bebd8ea1ee0d029499c97c64c8fbbbe289665ac30dd3ec716683047637124b84d4cf05467121033f3a43b4b043616c27f8724348359af1928fc0170f9db2a248caf044c4d53d17bc243aabf1975d86542fefbc55667a016875bb5e633b6cb36d562e8153cfbd5d28becdbdca977cfe72f8ab7cb02a8e8ac907b367ebd6a92a3a6239975cbe2985b061e113a401a5262f3de186a2749ef3ab3498f547c027484b94c1aec7d359ac0901ddf8a7fb9aacd27761f3d87fb22249bf368eb5d556218a974f52
3163545698195083219	0	0	0	\\x11d302a7e354f63e3db51f0bca0f5ee0be5f3508e7af5dbdf36009918fe639b7d8af6a48060934bac6afa4b16bf8659d8636ab44e92cd743c75444aae91f656924c2e5b4a223270f395fe9c80a852409148127d3044c80df9084ad09accd10878271a28aa8932539897fb5a5a52c8501d852cd1f0006e1fd82b8901e9eb954b76cd662388cbe5e1ff1c9bd88d376e9e7119577372519326fb0f2012c9b566561b8ec49b97db942b4769a636efd9bf0c69a2692ae2fe73a4970f00f906790d31467da4b46e072cc8f1a2b935fda9839b76a458bf6d7aa5036e4ebb7a46f0265c6d324a673ad0e20aa0bb84d7bad42079fe38d7833f0919c6ad98b6150d2921bdebafc316bf16cad8685843dfb72cdfd3492801a9113862f6648efb5652782aa7e9dbd2bddae975e9301078e315889c5daaf2bb1a828718f4f0f088ac3cfef8b57a182d0c2beef497f58f5582b48954d2dac39f8481245215845576443ae9f5cbd737e6e614fa8755fbaeb5997132c0e62aed138addd68f8c186a04178b3ec4bd5bf894c72bf19912dc07bfc50e585699403acd01e68a43ae6725e274c7f9e482e9f88d7771952bab4c3de9d62045de34264a6b87d54dcc8568cbf0571d409c617ad540ebab9dd7e97a9c8e3ab6d4b91af0e8de1d41ebe6149ba8e550053a4b697cab2e7941886abdf629373a7a88b6736cb5079822e9b1d65771087b6e684342ff338b5bb5cfa7ccbfecc0bc068beab863439e753e4de39dcd7ffcc4502fbe1fe38ab67f2b299232b9b552959c2e1355396f039b40f90726f1a8671f9b28db86ae465d9b63f917f34d28e221499afd64b7006e4ae37485f3b1a90f32dc492646b0764fbd68e6d57729594432e6f7c742d5aa56a85dd34c7b9062bf9868e0783559abe975a899d1cf9ba845f188277be9ce346850628809c661cd47773464a80314e80dc24e93e707e76c06bcaa7844b3c8afb832b634cf2cf20ab2979910c4dbfa1ce96e2ab9730b979154619f75fee35c806f19c2ba455bc94ce8c8e9c78c2a5dd6aa0633878de91cfba4faab8d12efd8ec5c305d3510e4f1a63634ff15e69dfa82844029de6753324e51c1abed368f025bf4989d07b040077f96170a07601fb71dcb29a4510ff5b0fa771ac148bb438901208c14b12b9d6b918f2ed2c35e55a25692f3f2127f76b63035656d0fed005c1c7473117f57fffaaa029495d0983d1ab29fe0418d40aa2a4458d29c1a35cb95c43139aa6f61aed4ef41322981cc5a4ca3adb151c0f61945d076e9e30708e1fe2f15b60b45c230bcc70c96813a5718f0e39a567383ad5e16bddeb67215638e379fe65f18bacf4ba7d6d292f43e0d347ed85cf1f4c8b93e3820f9ba63aabaa4ce7d1323eece8e3ae2d52b3c84661866a4baf65562a68f3c9d106eb6716c56c96a07f901c98153b338b3934b0b7757704115040777575837f8496ebe369ba819ba0c8710de2977199042e9924a086dafb07c63352be3fd2379486f5e2900d9872953531dec099159c29912b58f685aecaef3fb69abddcb516025a88d90c06ef29a8cc071847c7d1ef4084cb09d8ea67c1b02c10f3c252e4f07e1c0a1007da864cfe5eb1d521b8b7a492441343a43ccacfc48a75dc21d54ad0b71f5c459f00498b2fb66f9acdaad3614d47d5c3c749630eff3fa41cba512744cfda84aa16a0270173d46da814af6119451a355d292b165936506eee9cd704f4a77d216538ae86d5e371172f07cfb569bc385dc3cfd6f7e790b7aaa9ac2af606dd49afea4da51f484b8aee527d750e37eef5c0477e1a42d8f2262976e76c1b8560244b0115e716766352eecb4cdd0e697dc10a2f64e931cd7a264ea6443538ea2015a2a740894f1d92f6ba17b4d4b3cac9eded26751d55b1a8c8de1f2ed82070847da40229ad1278d215fad8e4c13f613165852b89e19bfbaa54b22243bdd8678e04218c4e6c58e4626accc2761fbfdffde8f74011a332520c74c3d354c7d4a36fcbd341c7e640cfb969b12623a8fc340a1c4a5b06e827b00e4cf240d2f6c95d5fcb9b995695b78a9d6317ec15e6dbbc17f3a7df3a5c6dc2102f752b894e4eb5b9d9a1ccc18df22d94e57a37c4eb32793c221cd7902ce59a0c703dac380a8c1ff85b5e477d4e70ef4c7a234c83421e98ac7f7ac39b1acd8b4dfc06b75ee0c23b597f22f4ee05744d1ed87cc4618ecbc639d90bb1700e1e505df5a1f452c3a3a25a244a63009b1797f37d8d33275ae0c3b9da2f344882451b086c6ba4c85aaa5b969b8ea1a553c03f095f6d7cf622d3b1ba269d2ab1d0d7249d788cc9b224fcc650ab687cdb1b4a5d0cb1cc6b0f4e9641e311c850fbe675be0c0dea10de07e31f9774a187b66f34738fbcc8aedf36d81a3c0c63605c4874271f59de86f889f2fe0e2bfa7199709330cefe09169a1f97d005f6bfbefad8ab49e350d02f4e04ce5a3d6c44b87ce49532aed27960ad4bdab2fae54579885220ad45dc64f11e1f049939a9e06611108ee6e847ec5859518315e88af993519b0ba00af0339406e75c0e363c750bb06b924f4c2e3bb95b5f6288c0ba38cfc9244814606e208d99b482a5c0cac2ccfae87d932e1d5da0128caba20596188fe8a3d873130c963403594d1ca582920e57eba97ca3c40854e753cbee94c5e7159f4bf95fc1b7263f9d28eed9b13a0e9d68f34f87b886e3405a1f1e8b0de42fd4fc5d69249add80344058e379769e1626796936e4a70b9fb342b40bdc19b21857ca7328e3b859f0b73ca6dd9ff20e77f91fca97b6bd2afa46d9d7c33d67754ab7673f77cefe376558457087ede485d95c22f09e93287ceef373601220865d635243d4e801
3481952959223868976	0	0	0	\\x7ac9e4d81efae0293eb66ae46322f7df29ed530a168194a5aba31731106108f5d4b558830e7278db66130f718b87ad622e66667f68102f3e5e6fd7d633070ee82cf6c4f1aa6d3f842bc45c7ce25259ce56698c256d8bf1c1ea7e0ac760c08efc9d64f7d800150e614736ff6ff9ad0bf39e5144288c2e0c9d77c434cb290f845e5a3ae665934962457b3780096e4be3ecc4131285ca4c9b225f120b9144232f8457e50a970a44b5dc356787469d65f4d193954b931527d154d702c5e1c3bcf6f5027e7d88815fb3da85f6a63860991ca417d8443d9a45fef73a4024482d2a35c2732a60c1be93e2c010000bc8a9582dada1c4bc2521f55d52f4bd3e797955753cdf4d37f7e124412a75201ab2551f98366cc546727928e91dc5ed6a9367cf6e6fec713acc8ef022e1604ad3a1c4b1997124c432b16957c7a011156125af94d795a867b50c3ce4eb6377871725d1f4c943961c9107a33844267106ce8629526ee295024565e62a1b48fd69f5c66a4fdd893fc82cd52d23ec09adaff7ed2392c5a7ebc676c59caf7ddfbab69213bd61dbec50b942e1cf0cdbf38a4a86cb4c1a703eb1d8f62719e52a21d3f8a85be1aeab17b859c652f7414b3569372c989feaae3f81a4e302af93d0553022ca1f30ada964b4eaa113df52facae130d3a0502b5df668c2e7197ee739dcdcfa9086d1401de799fb690b162c9f8543c7a5419ad093b1737f3e61fbccebf1755d411cc2c0aec944628bf78a3574ecfb6417218479a0aa80291de59b5da6812b38f1233d4ab13fec9b2099c1e04851295ef4a68a25b15b098cc2e96be3963ebd6e9d9ccd12784599f221ebfe483b863139f678648109385dd4fdd79362b3c9155cc3b7701bbf739d80abbe09aea31dd32d884b2ee60c63df398e0c3a507263fd05f5ecdda131d9e26522eeea275bcf16335f135068fc850f99ff2c51be495fe82f87ab14a64d49ef4a784651f0e0a9fb59339028db03b972c10b19fd63e031412612cdf6c1db104b959ec28d02887b07dc4685f49535affdc367d2579ab6128d6855737e4cabbf4832f3847412dfae2c5f746b4be11aed09612bac22369409566cb784ef5a5495515848fa1aab794cfce133f9e1922adfaefd36affa141d0098c2efe101f89b8e27b27f722e76edc1258761411d40c87ca6f50336562c811c8a022d67ef6b5b9e7fd3fdd12c080179eb37a73708187b6a778278556fe3f3db126a5bd67d7b7c7f542cfc07d03a4ad0e20a309426a1f67d854124f4db8776b3bcc2b0b7ba1a1080b172c93a86adac6809e908cecf6d143b3ba1a8b69a1b820462971cddf43401a96f22bcc9e5a0a4a3b6aaa0bc5b2e3fc628268014577dfd9a61ac32ad185870f8313f980bf951de7bd13e9b9b4051f7b2eabac8683612f56f9aa6452158f88da249b344853c40638121734e6f7962b379c842710e4cd0df34a5cf9803958890e166c714ca53ce19b98507f7ed256f0e3e8015aa1b5916bcab7541c7cdf681f62757c5c9c99d940a65afdb24be2dcb6210ac9a2921fd82dfa4f96ba876316e9a4dcb2b40ab7ab81b71b5f2b872e4b5582ea6a8808634f42dc613d757a191cf461e6bb71b64f608b559108d75a84623dc992107a480f2831703c6a8bd7b13659964f85e7243bf942c62bb643b75cc4c181d6c9f2ec2152d926be1e3f2d1edd04e726761689f84458a68fa630a92f9dff0648bac764d042bb93fff9704798db0113547a057743e92625a64b6062244def6122c36afb3aea7a9191e89505a90514dc104dffcae46d75c6d5b8d8dacbea4464cd79f1ddd20dd582b67562719bce5383d5b6e9d24f1d11ac6716b809467ba819d8be2fca4dcf830aee81ced1a494d9f8c26cb8120ac2b3feca3c35bdd90291e0f9b8016303f3570117286e1da5ecde2c6487441b24d603653d8f2930bf3515c871c05b0a2442243e422ed59a3966a98c1655f3ac0f169509c8ba679222e3f30257f2c47b23685cb91ee1fb4adb6b0d23c42ba6efb02812d79ee7e50490667d5c2e867d51eb2cbab4134550d5e2d5ee583e760fc8bdcc2c0ecfba748bdd64c3a1f1846f8708db4315f33f1cc3c03c189dac3869096c9a90d21851ed6d6e0d09c8e3adf735589de734665c73e32c981dbf5a837af38fca66d83644c548b49b36a1a5671a272c0fa78f5f3207b94ce3bb81bdbae7c7ebc78099b4ee5fba65d7a2f8971c7e52d6ff0a3ca6f9fdca47339dadf73f02eb9d2173d99804953331d41947c2d6a91a1fdda5b2ff0cf228078766b69ba5f5f0c7bd550dbbb9b8cfabc790203ae881fa29987eef67507d6cdfb00723d4e4461031008decc50436d0191b0635c0bfc4266e45efa9cea54ca263627e353175448f8dad85c02a3acadd8a6893ed1c89fc11b84ad2eb3f7a1a946ccb96064c131d4c3f97d0df142d40dfc6b5b8a0eacf482e5b073dd3ca484ba3ce752a0a4b9c3e3d2eefaf4c835f78a2c29bf97186df8b0d770504f399bfcfdeceff5f2c5407ce0f055fa3365ff399b8639a6bbd57e17591939e4c2361d82f54568957a4bc6ecefc12233c4aa115eaa3813de4341ab1dc51bb620fe3f1236009e2fe445a88e6447875cf2c3f04c3009f10eb612d2570083910853e5381e0cd8847b2616a8ed4b93bcd2577343e4dd4b29f275057516fdb8c7e9ce1275c766da7ce23d1900eeccead267a80c22891fe7332eabb5616e7362774645b6f3435928f4f4d4afc1ad954bf06576aa5bc4ca10dfcee0c4751a89e1d2bab5a9daa4c1f6904781244ea016232efc359a2e1b6876f043314941dd691319a2592c390217f0cc804a6debf9654dd79a4a71647eb4aa5e99d1650c
572580594586113077	0	0	0	\\xed47f75be9c9fcc2f92d18f6ee9b9c89c69d87600f9ff489b37f572ea2b58b4d604ad129e4cd78e39bb5e05eee5b92967f4e9ef4f1a702e2eca00af5431c3195f2cd62195e26e23a330113b8b84237dc318f9c93c3ddf6137770090dfa8a8f46aaef0bef94d61c7e126ff118b07d3c110022217d19bafac3afbc5f40e671340cbb9d7ac3340779c675a56e29053656f684f1a18184d98270ea39b2254e903104518e678fe570c6f5bc965d9c4d432a5b853b1f0e54d36d6cf769b7ae2608b5e4f97138da539b72b35bca81ccd63b74f06322b72c85fd805bb4dfb84014ab1cfdd7eed1f077d3579387fc8a7fc35fb6fb556e473b68e9ee7945da72de599de85e221833c5875659fef5643e4700daebeb890c46d23d7829517789fd905dbb989bda371710da4c8a80d3789630ae724ef0c23ca2368004c927fc223d39b8a05aafdcd2b37763504a6b3ed8ecfc14e058f752c2cf6ad1420d6353335ed2f261ae81d05b36e7215e920142494ae1d2dc380926a566cb3e7dc2d4686d2b9f2ec0e7da8375f571de6e5da10588344132e79b9ae53fb69d42b333f9154d27bf10a6cf144698eba0f624de5051d3fe53b932d097c22f9fab7ead41b88f0f55777614af6f389bbd92bfe4eeb01feaebadd6675473f28c8aefe7c8e7aaa6ade41190272a9c33d180a636a73aa9b7510a9f53a4debad95cc1b55686fcc19d8fc6599baaf58857b796a71cd3befb85c059b6f3ce03626f9955353a7fccf7568aeabe7bd628203102d6ba2f58967c6924d8c816e505bf96df7e69043153cea50d33dbfd779384997b13a8c8ecf581678f240ea2d29414c3b99e9fdcfce25d6aabf6aa80801ddde47738c3947db4f7f0683671cfa3f9b1cbbcfd3d6e93c48c6e0b5006344baf97601400623aab197f781b18aa74b28488e4c75b625dafcade334287b30c398ae8cf87de3b6f64d6018d0120e680cf86dad21c7ff03e22ea8ceca3b04ee9d2f40af73e228925343a888be4912e95a78eaf741bd1d32d56b9a81f02932a82e15f5be3151cc9e9556314179eb3390de3c2fff8604ba9958584ec53115c8ec0c034b4aa21c9f253487fcdd13a82a5d7f3fe0e12d8500365fdb6353817aa2b92589f4b514458cced313a32fe8da69be090f2a82e41facc95588b834e759f8e2c8e6767ff7bb32f2c449e86eb9ef8b6db15277dca711e30007c6f83b74873293a1dfe01790bb1b19de8f0182f2f10615afd1b9f4d8c2676358df1476955a9fb3eb3f274b5c630484866c4873f43d995b75b262198412d2470dbda75f54e3e1b319b402668c4a7fc754eebb544832251a98761b6870f2c4ca022c71aea6999dba137bd53a1230d8c6eee51c3fc8aaf7ad9345dfe7aa7630649e0048d6455f3e91a66b32041c342c9c3f9e0c6fba159f899b785e2aafba4badbba53e1ed6db981800155b7dd7b6b697f451d883f2c72b2cbfa2b169b9bce13a1293f379fd224c1182d49d7d370f663f32d07b65427518f3d371dea4d5a97fe5d5409790fbd21bb44b2b9aa95e83a1ba56c515c3dd52c38ddfc1406105ce719b9656b67a0498215c8e0bfebf2a5215ebec4e30052dd89aba5cb595f54dd5749a32ae0d80f9470e77a171edd3b948ddb7d3593a61fb3c2c375b27c360d9bf0d3adac33802daa5ddd550c1ac32469bc5d7eb7c5c36f55a267e0454d9825807da368661e2dd632f7e403a32065a778b4704629640b8a9cb6cb0900805b19276ed11416bf7bbaa3b6457bf53e56c7aa527730bb18f5a7cc05a0efce9c8be731bf436cb643b72a6d3e24b73e5697748a663a5f88a0030084c35bce23a22047480ccfeb2be7b99fe274d7a661e00166957ed8a7c58bd86e68010f7d57f6cb83c32b854ed1676704ba23c821f15502264a3dd36892f734f1e1326238a5d72a98e4a633c7e205bd72f0fd46ea3e8962cad80e6052ccd34313ea9fdf93c94c10dbe3011e8b27ed7cb5729e9f235778450494db2789e2a4c1c9ff930243517f15893235c7b52e9fef76f2ab68d0a226df4456778c6954098d135da687de6edc7c4038706abf19c6f308806b65783d519d2af021084df4d0d8595e5a753cf251701a7da2952e65cdc64d0b4a21da79466fea85e50f779daa30f402d1bceba2672c01cc82eab9b8fedd1ac650dfa0f7ee98370861ad3848b718a3261bd8ef3b77ff3b81ad2b6ed0d4da99b71bb480e248bf867659a92c3724ac20b103a5b9081691699e4e6e1afaa4c5717bc873dda84bd2aeadbb6908cf4f1e78883d3c62037ef45608604f2bc26850ee5b9db9a41c05bb0a08c39ef7e751370cd2900d60be6f07492ce0a6d6214095d719f7ba216e1fd8241a40b69c11b98cfc1088600c3dae096396d413de1355cdbc86facf92582923555cebffd11ff4daf9f41da2a5219ffe1e9c9de0e2f5a2aa37d5deae983e993950bb269977624a80a95cf4a772040eef8c684717a1e7573807e17ba866ac33c85835716da42f21700c99eab9c053094961873f4e805d6a4e301519a5f870b34974eea94dca4e24ad286f19df227a4115e7bda0a9e7db39e470cd2fbcbd12305df0e32121ba84f61d34987d73b8800e244d6bff78b0916aad411b45dbac800499903dcc681d1bc2831bd547fe87269c84bcdc71924d4ffbaf4a0c2e28de44736e7f1e9645f6348d98deab99888e57fad4e25845f3893e5e0816459d8cf0d08676e165e47bd29a99f65ee612589ac291a37fc2407567bbf06b503f20ff57a624def0f866d3c5b8ceec5c7b14eff70a1bdb08aa3f2f5fc47910872147b2f7cb3cb6a4e4bbd56a2a14ea69cedbcfd40655230dd3d07dce81b184dff93bf86f8023bd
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

\unrestrict OVFzvgMBYqAXraidjtAJvUicXTfNlRLQBIRswfKsihAKCrugbSjXQbU94ITOF5v

