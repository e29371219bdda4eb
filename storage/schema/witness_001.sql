-- One row for each secret that was ever held. Never deleted, and never restored from a backup.
CREATE TABLE mark (
  fingerprint bytea PRIMARY KEY CHECK (length(fingerprint) = 32),
  binding     bytea NOT NULL CHECK (length(binding) = 32),  -- Zeros until the key is generated.
  next_leaf   bigint NOT NULL CHECK (next_leaf >= 0),
  leaf_limit  bigint NOT NULL CHECK (leaf_limit >= 0),
  state       smallint NOT NULL CHECK (state BETWEEN 0 AND 3)  -- KeyState
) WITH (fillfactor = 50);
