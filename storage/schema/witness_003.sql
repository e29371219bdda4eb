-- One row for each approval request that was used or denied. Never changed or deleted.
CREATE TABLE IF NOT EXISTS closed_approval (id bigint PRIMARY KEY);

-- The highest number that an event has had, in any copy of the database.
CREATE TABLE IF NOT EXISTS last_event (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  number   bigint NOT NULL CHECK (number > 0)
);
