-- mark.h explains the first column. The second is valid while it equals stamp_of(xmin).
ALTER TABLE mark
  ADD range_first bigint NOT NULL DEFAULT 0 CHECK (range_first >= 0),
  ADD stamp       bytea;

-- This keeps out a daemon of schemas 2 to 4, which would not heed the stamp.
ALTER TABLE mark RENAME key_binding TO public_binding;

-- A restore of an older dump leaves the rest in place, so none of it depends on an older table.

-- As in the database's schema.
CREATE OR REPLACE FUNCTION stamp_of(writer xid) RETURNS bytea LANGUAGE sql STABLE AS $body$
  SELECT timestamptz_send(pg_postmaster_start_time())
    || oidsend(split_part(pg_relation_filepath('pg_class'), '/', -2)::oid) || xidsend(writer)
$body$;

-- moves::Grant, for a witness that has this id and schema. A session keeps a function's plans.
CREATE OR REPLACE FUNCTION grant_leaves(
  secret bytea, binding bytea, first bigint, count bigint, is_anchored boolean,
  witness_id bigint, schema_version bigint)
RETURNS boolean
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
AS $body$ BEGIN
  UPDATE mark SET next_leaf = first + count, last_grant = count,
    stamp = substr(stamp, 1, 12) || xidsend(pg_current_xact_id()::xid)
  WHERE fingerprint = secret AND public_binding = binding AND state = 1 AND next_leaf = first
    AND floor <= first AND first + count <= leaf_limit
    AND (range_end = 0 OR first + count <= range_end) AND anchored = is_anchored
    AND stamp = stamp_of(xmin)
    AND (SELECT id = witness_id AND NOT retired FROM identity)
    AND (SELECT max(version) FROM witness_migration) = schema_version;
  RETURN FOUND;
END $body$;

-- Each database whose daemons use this witness. They change its beat every second.
CREATE UNLOGGED TABLE IF NOT EXISTS database_in_use (id bigint PRIMARY KEY, beat bigint NOT NULL);
