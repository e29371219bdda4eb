-- As in the second script: running daemons must not apply this halfway through a restore.
IF (SELECT count(*) FROM pg_constraint
    WHERE (conrelid, contype) IN (('key_version'::regclass, 'f'), ('installation'::regclass, 'p'))) < 2 THEN
  RAISE 'it is still being restored';
END IF;

-- Between them, the names that go here keep out every daemon of schemas 2 to 5. One that could
-- still take a lease would keep pending versions from being generated.
ALTER TABLE key_version RENAME leased_until TO generating_until;
ALTER TABLE installation DROP swept_at;
ALTER TABLE installation RENAME set_aside_witnesses TO witnesses_set_aside;
DROP FUNCTION IF EXISTS lock_for_batch;
ALTER TABLE key_version
  DROP in_step_at,
  DROP witnessed_leaf,
  ADD made_by        bytea,  -- See Creation.
  ADD stamp          bytea,  -- Valid while it equals stamp_of(xmin).
  ADD stamped_beside bigint NOT NULL DEFAULT 0;  -- See Standing.

-- The pruned and the lost entries, which every search reports. Signing adds nothing to it.
CREATE INDEX ledger_unrecorded ON ledger (key, leaf) WHERE kind IN (3, 4);

-- A restore of an older dump leaves the rest in place, so none of it depends on an older table.

-- A restart, a failover or a copy of the files changes the first part, CREATE DATABASE the second,
-- and a restore from a dump or an edit by hand the third. The second is the database's OID, which
-- names its folder: reading it from pg_database would cost each batch a query.
CREATE OR REPLACE FUNCTION stamp_of(writer xid) RETURNS bytea LANGUAGE sql STABLE AS $body$
  SELECT timestamptz_send(pg_postmaster_start_time())
    || oidsend(split_part(pg_relation_filepath('pg_class'), '/', -2)::oid) || xidsend(writer)
$body$;

-- For an UPDATE of a row: a stamp that is valid afterwards only if this one was. There is no
-- trigger for that, since it would also vouch for a row that someone has put back by hand.
CREATE OR REPLACE FUNCTION kept_stamp(stamp bytea, writer xid) RETURNS bytea LANGUAGE sql VOLATILE
AS $body$
  SELECT CASE WHEN substr(stamp, 13) = xidsend(writer)
    THEN substr(stamp, 1, 12) || xidsend(pg_current_xact_id()::xid) END
$body$;

-- The two halves of a batch, as in the script before. This one gives the columns of ParseVersion,
-- and then three more.
CREATE OR REPLACE FUNCTION begin_batch(version_id bigint, retry_keys bytea[])
RETURNS TABLE (
  id bigint, name text, version integer, fingerprint bytea, algorithm text, state smallint,
  next_leaf bigint, leaf_limit bigint, advance_step bigint, state_tag bytea, skipped bigint,
  created timestamptz, progress double precision, generation_failure text, has_secret boolean,
  leased boolean, writing bytea, stamp bytea, stamped_beside bigint, primary_version integer,
  max_signatures bigint, reserve bigint, successor_at integer, auto_promote boolean,
  exportable boolean, anchored boolean, range_end bigint, elsewhere bigint,
  witness_id bigint, schema_version integer, has_retries boolean)
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
AS $body$ BEGIN
  PERFORM FROM key_version v WHERE v.id = version_id FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN; END IF;
  RETURN QUERY SELECT
    v.id, v.name, v.version, v.fingerprint, v.algorithm, v.state,
    v.next_leaf, v.leaf_limit, v.advance_step, v.state_tag, v.skipped,
    v.created, v.progress, v.generation_failure, v.wrapped_secret <> '',
    v.generating_until > now(), stamp_of(v.xmin), v.stamp, v.stamped_beside, k.primary_version,
    k.max_signatures, k.reserve, k.successor_at, k.auto_promote,
    v.exportable, k.anchored, v.range_end, v.elsewhere,
    i.witness_id, (SELECT m.version FROM database_migration m ORDER BY 1 DESC LIMIT 1),
    -- Without "+ 0", the plan could go by the primary key, through all of the version's rows.
    EXISTS (SELECT FROM ledger l WHERE l.retry_key = ANY (retry_keys) AND l.key + 0 = version_id)
  FROM key_version v JOIN signing_key k ON k.name = v.name, installation i WHERE v.id = version_id;
END $body$;

CREATE OR REPLACE FUNCTION record_batch(
  version_id bigint, leaves bigint[], spans bigint[], kinds bigint[], digests bytea[],
  retry_keys bytea[], callers text[], times timestamptz[], tags bytea[],
  new_next_leaf bigint, new_state_tag bytea)
RETURNS void
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
AS $body$ BEGIN
  INSERT INTO ledger (key, leaf, span, kind, digest, retry_key, caller, at, tag)
  SELECT version_id, unnest(leaves), unnest(spans), unnest(kinds), unnest(digests),
    nullif(unnest(retry_keys), ''), unnest(callers), unnest(times), unnest(tags);
  UPDATE key_version
  SET next_leaf = new_next_leaf, state_tag = new_state_tag, stamp = kept_stamp(stamp, xmin)
  WHERE id = version_id;
END $body$;

-- The marks of the secrets that have been keys and that key_version lacks, so that they outlast the
-- witness. mark.h explains the columns.
CREATE TABLE IF NOT EXISTS lost_mark (
  fingerprint bytea PRIMARY KEY CHECK (length(fingerprint) = 32),
  binding     bytea NOT NULL DEFAULT '',
  next_leaf   bigint NOT NULL DEFAULT 0 CHECK (next_leaf BETWEEN 0 AND 1::bigint << 62),
  leaf_limit  bigint NOT NULL DEFAULT 1::bigint << 62 CHECK (leaf_limit >= 0),
  range_end   bigint NOT NULL DEFAULT 0 CHECK (range_end BETWEEN 0 AND 1::bigint << 62),
  state       smallint NOT NULL DEFAULT 0 CHECK (state BETWEEN 0 AND 3)
);
INSERT INTO lost_mark SELECT DISTINCT fingerprint FROM lost_number ON CONFLICT DO NOTHING;

ALTER TABLE approval
  ADD IF NOT EXISTS file_name bytea NOT NULL DEFAULT '',
  ADD IF NOT EXISTS checkers  bytea NOT NULL DEFAULT '',
  ADD IF NOT EXISTS reason    bytea NOT NULL DEFAULT '';

-- At most one row: the entries of the policy that the last PolicyChanged event tells of.
CREATE TABLE IF NOT EXISTS last_policy (
  entries bytea NOT NULL,
  tag     bytea NOT NULL
);
