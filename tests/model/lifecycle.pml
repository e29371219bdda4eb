/* A version's life from pending to destroyed, with restores, a lost witness and reseed, for the Spin
 * model checker. tests/model/check runs it. custody.pml looks closer at signing.
 *
 * A daemon signs, generates, disables, enables, destroys and sweeps without end, and a second does any
 * one of those at any time. Each operation locks the row, moves the mark and commits, as in
 * storage/rules/mark_moves.cc. A daemon may crash between any two of those, or lose its lock. The operator
 * keeps to the runbook. No leaf may sign twice, and a version whose disabling or destruction was
 * acknowledged gets no grant.
 *
 *   LEAVES=n          the key has n leaves
 *   RESTORES=n        the database is exchanged for its backup, n times
 *   LOSSES=n          the witness is emptied or goes back, n times
 *   MOVES=1           a reseed moves to a new witness, and daemon 2 keeps the old address
 *   ONLY_REUSE        look only for a leaf that signs twice
 *
 * Each of these takes a rule out:
 *
 *   RESEED_PENDING    sweeps pass over a pending row, and reseed makes a mark for it
 *   LAX_STOP          a mark that is behind gets neither the stricter state nor a floor
 *   NO_RETIREMENT     the old witness is not told of the move
 *   NO_ATTEMPT        the witness is not told that a pending version was destroyed
 */

#ifndef LEAVES
#define LEAVES 2
#endif
#ifndef RESTORES
#define RESTORES 0
#endif
#ifndef LOSSES
#define LOSSES 0
#endif
#ifndef MOVES
#define MOVES 0
#endif

#define PENDING 0
#define ENABLED 1
#define DISABLED 2
#define DESTROYED 3
#define FAILED 4 /* Only in a row. */
#define GENERATED(row) (row.state != PENDING && row.state != FAILED)
#define DEAD(mark) (mark.abandoned || mark.state == DESTROYED)
#ifdef LAX_STOP
#define REACHES(row, mark) (mark.next_leaf >= row.next_leaf)
#else
#define REACHES(row, mark) true
#endif
#define MAX(a, b) (a > b -> a : b)

mtype = { sign, generate, disable, enable, destroy, sweep };

typedef Row {
  byte state;
  byte next_leaf;
  bit witness /* The one that the database names. */
};
typedef Mark {
  bit missing;
  byte state;
  byte next_leaf;
  byte floor;
  bit finished, abandoned
};

Row db, backup;
byte lock;
Mark marks[2], old_mark; /* Of the first witness and of the one that it may move to. */
bit present, first_retired;
bit released[LEAVES];

/* What the operator knows. */
bool disabled, destroyed;
bool enabled_meanwhile; /* By an order that overlapped the disabling, and counts as the later. */
bool unswept;      /* The database went back, and no sweep has caught it up. */
bool witness_lost; /* And is not yet reseeded. */
bool witness_unseen; /* It went back, and no daemon has compared it with the database. */
/* It went back while the row was a pending copy of a key. Such a row keeps the count of leaves, but
 * has no place for a state. */
bool state_lost;
hidden Row spare;

inline copy_row(from, to) {
  to.state = from.state; to.next_leaf = from.next_leaf; to.witness = from.witness
}

inline copy_mark(from, to) {
  to.missing = from.missing; to.state = from.state; to.next_leaf = from.next_leaf;
  to.floor = from.floor; to.finished = from.finished; to.abandoned = from.abandoned
}

inline erase(mark) {
  mark.missing = 1; mark.state = PENDING; mark.next_leaf = 0; mark.floor = 0;
  mark.finished = 0; mark.abandoned = 0
}

inline raise_mark(row, mark) {
  mark.missing = 0;
  mark.finished = GENERATED(row);
  mark.next_leaf = MAX(mark.next_leaf, row.next_leaf);
  mark.state = MAX(mark.state, row.state)
}

inline reconcile(row, mark) {
  if
  :: mark.missing && row.state == DESTROYED -> raise_mark(row, mark)
  :: !mark.missing && row.state == PENDING && DEAD(mark) -> row.state = FAILED
#ifndef RESEED_PENDING
  :: !mark.missing && row.state == PENDING && !DEAD(mark) ->
     row.next_leaf = MAX(row.next_leaf, mark.next_leaf)
#endif
#ifndef NO_ATTEMPT
  :: !mark.missing && row.state == FAILED -> mark.abandoned = 1
#endif
  :: !mark.missing && GENERATED(row) && REACHES(row, mark) ->
     mark.finished = 1;
     mark.state = (row.state == ENABLED -> mark.state : MAX(mark.state, row.state));
     row.state = MAX(row.state, mark.state);
     mark.floor = (row.next_leaf > mark.next_leaf -> MAX(mark.floor, row.next_leaf) : mark.floor);
     row.next_leaf = MAX(row.next_leaf, mark.next_leaf)
  :: else
  fi
}

#define VOUCHES(mark, row) \
  (!mark.missing && mark.state != PENDING && mark.next_leaf >= MAX(row.next_leaf, mark.floor))

/* Ends an operation, however it went. The daemon keeps nothing of it. */
inline finish() {
  lock = (lock == me -> 0 : lock);
  operation = sign; w = 0; in_step = false;
  row.state = 0; row.next_leaf = 0; row.witness = 0;
  if
  :: me == 1 -> goto start
  :: else -> goto done
  fi
}

inline may_crash() {
  if
  :: finish()
  :: skip
  fi
}

proctype Daemon(byte me) {
  mtype operation = sign;
  Row row;
  bit w;
  bool in_step;

start:
  /* Taking a lock that is held stands for the timeout of its holder. */
  atomic {
    if
    :: db.state == ENABLED && db.next_leaf < LEAVES -> operation = sign
    :: db.state == PENDING -> operation = generate
    :: db.state == ENABLED -> operation = disable
    :: db.state == DISABLED -> operation = enable
    :: db.state == DISABLED || db.state == PENDING -> operation = destroy
    :: operation = sweep
    fi;
    lock = me;
    w = (me == 1 -> present : 0);
    copy_row(db, row)
  }

  atomic {
    may_crash();
    if /* The new witness takes a database that names the old one, and not the other way round. */
    :: w == 0 && (first_retired || row.witness == 1) -> finish()
    :: else -> row.witness = w
    fi;
    if
    :: operation == sign ->
       if
       :: !marks[w].missing && marks[w].state == ENABLED && marks[w].next_leaf == row.next_leaf &&
          marks[w].floor <= row.next_leaf ->
          /* Without its lock it cannot commit. */
#ifndef ONLY_REUSE
          assert(lock != me || state_lost || (!disabled && !destroyed));
#endif
          marks[w].next_leaf++;
          row.next_leaf++
       :: else -> finish()
       fi
    :: else ->
       reconcile(row, marks[w]);
       witness_unseen = witness_unseen && (lock != me || row.state == PENDING);
       if
       :: operation == generate && row.state == PENDING ->
          if
          :: marks[w].missing -> row.state = FAILED
          :: else -> row.state = ENABLED; raise_mark(row, marks[w])
          fi
       :: operation == disable && row.state == ENABLED ->
          row.state = DISABLED; enabled_meanwhile = enabled_meanwhile && lock != me
       :: operation == enable && row.state == DISABLED && VOUCHES(marks[w], row) ->
          row.state = ENABLED; marks[w].state = ENABLED; disabled = false; enabled_meanwhile = true
       :: operation == destroy && row.state == DISABLED -> row.state = DESTROYED
       :: operation == destroy && row.state == PENDING && !marks[w].finished ->
          row.state = FAILED
       :: else -> operation = sweep
       fi;
       reconcile(row, marks[w]);
       in_step = !witness_lost && (!GENERATED(row) || VOUCHES(marks[w], row))
    fi
  }

  atomic {
    may_crash();
    if
    :: lock != me -> finish()
    :: else -> copy_row(row, db)
    fi;
    if
    :: operation == sign -> assert(!released[row.next_leaf - 1]); released[row.next_leaf - 1] = 1
    :: operation == disable -> disabled = !enabled_meanwhile; enabled_meanwhile = false
    :: operation == destroy -> destroyed = true
    :: operation == sweep && in_step -> unswept = false
    :: else
    fi;
    finish()
  }
done:
  skip
}

inline reseed() {
  lock = 0;
  reconcile(db, marks[present]);
  if
  :: GENERATED(db) -> raise_mark(db, marks[present]); reconcile(db, marks[present])
#ifdef RESEED_PENDING
  :: db.state == PENDING -> raise_mark(db, marks[present])
#else
  :: db.state == PENDING && db.next_leaf > marks[present].next_leaf ->
     db.state = FAILED; reconcile(db, marks[present])
#endif
  :: else
  fi;
  witness_lost = false;
  witness_unseen = false
}

init {
  byte restores = RESTORES, losses = LOSSES;

  atomic { erase(marks[1]); run Daemon(1); run Daemon(2) }
end:
  do
  :: d_step { restores > 0 -> copy_row(db, backup) }
  :: d_step {
       restores > 0 && !witness_unseen ->
       restores--;
       copy_row(db, spare); copy_row(backup, db); copy_row(spare, backup);
       if
       :: restores == 0 -> backup.state = 0; backup.next_leaf = 0; backup.witness = 0 /* Fewer states. */
       :: else
       fi;
       lock = 0;
       unswept = true
     }
  :: d_step { losses == LOSSES && losses > 0 && !present -> copy_mark(marks[0], old_mark) }
  :: d_step { losses > 0 && !unswept -> 
       losses--; erase(marks[present]); erase(old_mark); witness_lost = true }
  :: d_step {
       /* Only as the first fault: a reseed changes the witness's id, and an older one retires. */
       losses == LOSSES && losses > 0 && !unswept && !present ->
       losses--;
       state_lost = db.state == PENDING && marks[0].finished;
       copy_mark(old_mark, marks[0]); erase(old_mark);
       lock = 0;
       witness_lost = true;
       witness_unseen = true
     }
  :: d_step { witness_lost && !unswept -> reseed() }
  :: d_step {
       MOVES && !present && !unswept ->
       present = 1;
       db.witness = 1;
#ifndef NO_RETIREMENT
       first_retired = 1;
#endif
       reseed()
     }
  od
}
