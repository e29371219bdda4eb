/* The signing protocol of docs/custody.md, for the Spin model checker. tests/model/check runs it.
 *
 * Two daemons sign with one key, in batches of one. Either may crash after any step, or pause for
 * so long that it loses its lock. The assertion in `release` is the invariant: no leaf signs two
 * messages. Cryptography is left out; a row here is a row with a good tag.
 *
 *   ROLLBACKS=n           the database is exchanged for an older or abandoned copy, n times
 *   FORKS=1               a copy of the database comes alive beside it
 *   WITNESS_ROLLBACKS=n   the mark falls to any lower value, and may be reseeded
 *   OVERLAP               one store may go back before the other has been repaired
 *   NO_WITNESS            the witness step is removed
 *   LATE_WITNESS          the witness is asked after the commit
 */

#define LEAVES 3
#ifndef ROLLBACKS
#define ROLLBACKS 0
#endif
#ifndef FORKS
#define FORKS 0
#endif
#ifndef WITNESS_ROLLBACKS
#define WITNESS_ROLLBACKS 0
#endif
#ifdef OVERLAP
#define REPAIRED(store) true
#else
#define REPAIRED(store) !store##_went_back
#endif

/* Request ids and messages are 1 or 2, and 0 is none. A skipped leaf has no id. */
typedef Database {
  byte next_leaf;
  byte id[LEAVES];
  byte message[LEAVES];
  byte lock /* The daemon that holds the key's row, or 0. */
};

Database db[2]; /* The live database, and a backup or a fork. */
byte mark;
byte released[LEAVES]; /* The message that each leaf has signed. */
bool forked, database_went_back, witness_went_back;
hidden Database spare, empty_database;
hidden byte i;

inline copy(from, to) {
  to.next_leaf = from.next_leaf;
  for (i : 0 .. LEAVES - 1) {
    to.id[i] = from.id[i];
    to.message[i] = from.message[i]
  }
  to.lock = 0
}

/* Ends a request, however it went. The daemon keeps nothing of it. */
inline finish() {
  db[d].lock = (db[d].lock == me -> 0 : db[d].lock);
  d = 0; id = 0; message = 0; x = 0; leaf = 0;
  goto start
}

inline may_crash() {
  if
  :: finish()
  :: skip
  fi
}

/* Step 6. A crash or pause just before it needs no state: neither can add a violation. */
inline release() {
  assert(released[leaf] == 0 || released[leaf] == message);
  released[leaf] = message;
  finish()
}

proctype Daemon(byte me) {
  byte d, id, message, x, leaf;

start:
  /* Steps 1 to 3. Taking a lock that is held stands for the timeout of its holder. */
  atomic {
    select (id : 1 .. 2);
    select (message : 1 .. 2);
    if
    :: d = 0
    :: forked -> d = 1
    fi;
    db[d].lock = me;
    x = db[d].next_leaf;
    do
    :: leaf < x && db[d].id[leaf] != id -> leaf++
    :: else -> break
    od;
    if
    :: leaf < x && db[d].message[leaf] != message -> finish() /* REQUEST_ID_REUSED */
    :: leaf == LEAVES -> finish()                             /* KEY_EXHAUSTED */
    :: else
    fi
  }

#if !defined(NO_WITNESS) && !defined(LATE_WITNESS)
  /* Step 4. A new request has leaf == x, and a replay has leaf < x. */
  atomic {
    may_crash();
    if
    :: mark == x && leaf == x -> mark++
    :: mark == x && leaf < x
    :: mark < x -> finish()                           /* WITNESS_BEHIND */
    :: mark > x -> x = mark; id = 0; message = 0; leaf = 0 /* Only catch up, as a sweep does. */
    fi
  }
#endif

  /* Step 5. */
  atomic {
    may_crash();
    if
    :: db[d].lock != me -> finish()
    :: else -> db[d].lock = 0
    fi;
    if
    :: id == 0 -> db[d].next_leaf = x; finish()
    :: id != 0 && leaf == x -> db[d].id[x] = id; db[d].message[x] = message; db[d].next_leaf++
    :: else
    fi;
#ifdef LATE_WITNESS
  }
  atomic {
    may_crash();
    if
    :: leaf < x
    :: leaf == x && mark <= x -> mark = x + 1
    :: else -> finish()
    fi;
#endif
    release()
  }
}

init {
  byte rollbacks = ROLLBACKS, witness_rollbacks = WITNESS_ROLLBACKS;

  atomic { run Daemon(1); run Daemon(2) }
end:
  do
  :: d_step { (rollbacks > 0 || FORKS) && !forked -> copy(db[0], db[1]) }
  :: d_step { FORKS && !forked -> forked = true }
  :: d_step {
       rollbacks > 0 && REPAIRED(witness) ->
       rollbacks--;
       copy(db[0], spare); copy(db[1], db[0]); copy(spare, db[1]);
       if
       :: rollbacks == 0 -> copy(empty_database, db[1]) /* Fewer states. */
       :: else
       fi;
       database_went_back = true
     }
  :: atomic {
       witness_rollbacks > 0 && mark > 0 && REPAIRED(database) ->
       do
       :: mark > 1 -> mark--
       :: mark--; break
       od;
       witness_rollbacks--;
       witness_went_back = true
     }
  /* The database has caught up with the witness. */
  :: d_step { database_went_back && db[0].next_leaf == mark -> database_went_back = false }
  /* Reseed, under the key's lock. */
  :: d_step {
       witness_went_back ->
       db[0].lock = 0;
       mark = (mark < db[0].next_leaf -> db[0].next_leaf : mark);
       witness_went_back = false
     }
  od
}
