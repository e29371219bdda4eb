/* The stamps of docs/custody.md, for the Spin model checker. tests/model/check runs it.
 *
 * It has what the other searches take as one step: a daemon may stall between any two steps of an
 * operation, and lose its locks. Either store may restart or go back at any time, and the person who
 * confirms tells the truth, but the call may arrive late or twice. No leaf may be released twice.
 *
 *   FAULTS=n      so many restarts and restores
 *
 * Each of these takes a rule out:
 *
 *   NO_STAMPS     a version signs whether or not a store is current
 *   STORE_STAMP   the database has one stamp, which a restore of one table leaves valid
 *   NO_LOOK       a mark is made current without a second look at the row's lock
 *   ANY_STAMPS    a confirmation does not name the state that was shown
 */

#define LEAVES 3
#ifndef FAULTS
#define FAULTS 3
#endif

byte row, mark;           /* The next leaf. */
bool row_current = true, mark_current = true;
byte row_lock, mark_lock; /* The daemon that holds it, or 0. */
bool released[LEAVES];
byte truth;               /* The leaf after the last that was released. */
bool answered;            /* A confirmation is on its way, for this leaf, */
byte answer;
bool as_shown;            /* and neither store has been written, restarted or restored since. */

inline finish() {
  row_lock = (row_lock == me -> 0 : row_lock);
  mark_lock = (mark_lock == me -> 0 : mark_lock);
  x = 0; m = 0; was_current = false; signs = false; confirms = false;
  goto start
}

inline may_crash() {
  if
  :: finish()
  :: skip
  fi
}

proctype Daemon(byte me) {
  byte x, m;
  bool was_current, signs, confirms;

start:
  /* Lock the row. Taking a lock that is held stands for the timeout of its holder. */
  atomic {
    row_lock = me;
    x = row;
    was_current = row_current;
    if
    :: x < LEAVES -> signs = true
#ifdef ANY_STAMPS
    :: answered -> confirms = true; x = (answer > x -> answer : x)
#else
    :: answered && as_shown -> confirms = true; x = (answer > x -> answer : x)
#endif
    :: skip /* Reconcile. */
    fi
  }

  /* A grant is one statement. All else locks the mark, and decides. */
  atomic {
    may_crash();
#ifdef NO_STAMPS
    was_current = true;
#endif
    if
    :: signs && mark_current && mark == x -> mark++; mark_lock = 0; as_shown = false; x++; goto commit
    :: signs && !(mark_current && mark == x) -> finish()
    :: !signs && (confirms || ((was_current || mark_current) && mark >= x)) ->
       mark_lock = me; m = (mark > x -> mark : x)
    :: else -> finish()
    fi
  }

#ifndef NO_LOOK
  atomic {
    if
    :: row_lock != me && !mark_current -> finish()
    :: else
    fi
  }
#endif

  atomic {
    may_crash();
    if
    :: mark_lock != me -> finish()
    :: else -> mark = m; mark_current = true; mark_lock = 0; as_shown = false; x = m; was_current = true
    fi
  }

commit:
  atomic {
    may_crash();
    if
    :: row_lock != me -> finish()
    :: else -> row = x; row_current = was_current; as_shown = false
    fi;
    if
    :: signs -> assert(!released[x - 1]); released[x - 1] = true; truth = (x > truth -> x : truth)
    :: else
    fi;
    finish()
  }
}

/* To any leaf that it has been at, or to where it is. */
inline go_back(leaf) {
  do
  :: leaf > 0 -> leaf--
  :: break
  od;
  as_shown = false;
  faults--
}

init {
  byte faults = FAULTS;

  atomic { run Daemon(1); run Daemon(2) }
end:
  do
  :: atomic { faults > 0 -> go_back(row); row_current = false; row_lock = 0 }
  :: atomic { faults > 0 -> go_back(mark); mark_current = false; mark_lock = 0 }
#ifdef STORE_STAMP
  :: atomic { faults > 0 -> go_back(row); row_lock = 0 }
#endif
  /* The plan is read under the row's lock. */
  :: d_step { !row_current && !mark_current -> row_lock = 0; answered = true; answer = truth; as_shown = true }
  od
}
