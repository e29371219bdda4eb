#include "tests/harness/gates.h"

namespace leafkeep::harness {

// A gate is shut while this session holds its advisory lock.
Gates::Gates(const std::string& database) : session_(database) {
  Must(session_.Run(R"(
      CREATE OR REPLACE FUNCTION no_lease() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        RETURN CASE WHEN pg_try_advisory_xact_lock_shared(1) THEN NEW END;
      END $$;
      DO $$ BEGIN EXECUTE (
        SELECT format('CREATE OR REPLACE TRIGGER no_lease BEFORE UPDATE OF %I ON key_version'
                      ' FOR EACH ROW EXECUTE FUNCTION no_lease()', attname)
        FROM pg_attribute WHERE attrelid = 'key_version'::regclass
          AND attname IN ('generating_until', 'leased_until'));  -- The second is earlier releases'.
      END $$;
      CREATE OR REPLACE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF NEW.kind = 1 AND NOT pg_try_advisory_xact_lock_shared(2) THEN RAISE disk_full; END IF;
        RETURN NEW;
      END $$;
      CREATE OR REPLACE TRIGGER no_room BEFORE INSERT ON ledger
          FOR EACH ROW EXECUTE FUNCTION no_room())"));
}

void Gates::Set(int gate, bool shut) {
  Must(session_.Run(absl::StrCat("SELECT pg_advisory_", shut ? "lock(" : "unlock(", gate, ")")));
}

}  // namespace leafkeep::harness
