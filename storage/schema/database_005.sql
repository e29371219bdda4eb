-- A restore of an older dump leaves all of this in place, so nothing here depends on an older table.

-- The two halves of a batch. Planning their statements took longer than running them, and a session
-- keeps a function's plans without being asked. Those plans may date from empty tables, so they are
-- held to the indexes. The daemon checks what comes back as it would a query's result.

-- Gives the columns of ParseVersion, and then two more. The function is volatile, so its second
-- statement sees what the lock's last holder committed.
CREATE OR REPLACE FUNCTION lock_for_batch(version_id bigint, retry_keys bytea[])
RETURNS TABLE (
  id bigint, name text, version integer, fingerprint bytea, algorithm text, state smallint,
  next_leaf bigint, leaf_limit bigint, advance_step bigint, state_tag bytea, skipped bigint,
  created timestamptz, progress double precision, generation_failure text, has_secret boolean,
  leased boolean, in_step_at timestamptz, witnessed_leaf bigint, primary_version integer,
  max_signatures bigint, reserve bigint, successor_at integer, auto_promote boolean,
  exportable boolean, anchored boolean, range_end bigint, elsewhere bigint,
  witness_id bigint, has_retries boolean)
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
AS $body$ BEGIN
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
  UPDATE key_version SET next_leaf = new_next_leaf, state_tag = new_state_tag WHERE id = version_id;
END $body$;

-- What a generation has computed so far: pieces of a tree's lowest level. `key` is a key_version.id.
CREATE TABLE IF NOT EXISTS tree_draft (
  key         bigint NOT NULL,
  layer       integer NOT NULL,
  tree        bigint NOT NULL,
  computation integer NOT NULL,  -- Those that must agree share no piece.
  start       bigint NOT NULL,   -- In bytes.
  nodes       bytea NOT NULL,
  tag         bytea NOT NULL,
  PRIMARY KEY (key, layer, tree, computation, start)
);
ALTER TABLE tree_draft ALTER nodes SET STORAGE EXTERNAL;
