"""The rules under `promtool test rules`, fed with what two replicas would report.

Each check names every alert that fires, so all the others are seen to stay quiet.
"""

import json
import re
import unittest
from collections.abc import Callable

from support import CHECKOUT, RULES, new_folder, run

HOUR = 60
DAY = 24 * HOUR
BOTH = ("a", "b")
DISABLED, DESTROYED, FAILED = 2, 3, 4
EVENTS = {
    "rollbacks_seen": "RollbackSeen",
    "leaves_wasted": "LeavesWasted",
    "self_check_failures": "SelfCheckFailed",
    "state_corruptions": "StateCorrupt",
    "log_lines_dropped": "LogLinesDropped",
}

# A constant, or a function of the minute. None: the series is absent.
Reading = float | None | Callable[[int], float | None]


def at(minute: int, reading: Reading) -> float | None:
    return reading(minute) if callable(reading) else reading


def step(minute: int, before: Reading, after: Reading) -> Reading:
    return lambda now: at(now, before if now < minute else after)


def selector(name: str, labels: dict[str, str]) -> str:
    return name + "{" + ",".join(f'{label}="{value}"' for label, value in labels.items()) + "}"


class RulesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.series: dict[str, Reading] = {}
        self.checks: list[tuple[int, str, dict[str, float]]] = []
        self.report("up", 1)
        self.report("leafkeep_build_info", 1)
        self.report("leafkeep_last_sweep_age_seconds", 2)
        self.report("leafkeep_reload_failed", 0, file="tls")
        self.report("leafkeep_store_up", 1, store="witness")
        self.report("leafkeep_signatures_total", lambda now: 100 * now)
        for counter in EVENTS:
            self.report(f"leafkeep_{counter}_total", 0)

    def report(
        self, name: str, reading: Reading, on: tuple[str, ...] = BOTH, /, **labels: str
    ) -> None:
        for replica in on:
            self.series[selector(name, {"job": "leafkeep", "instance": replica, **labels})] = (
                reading
            )

    def key(
        self,
        name: str,
        used: Reading,
        version: int = 1,
        on: tuple[str, ...] = BOTH,
        **more: Reading,
    ) -> None:
        """A version of 1000 leaves. `more` sets gauges, named without `leafkeep_key_`."""
        usual: dict[str, Reading] = {"state": 1, "primary": 1, "reserve": 0, "witness_behind": 0}
        gauges = {
            "leaves_used": used,
            "leaves_skipped": more.pop("skipped", 0),
            "signatures_capacity": 1000,
            "signatures_remaining": lambda now: 1000 - (at(now, used) or 0),
            **{f"key_{gauge}": reading for gauge, reading in {**usual, **more}.items()},
        }
        for gauge, reading in gauges.items():
            self.report(f"leafkeep_{gauge}", reading, on, key=name, version=str(version))

    def expect_alerts(self, minute: int, **keys: str) -> None:
        """Takes alert names without `Leafkeep`, each with its keys. Each must fire just once."""
        samples: dict[str, float] = {
            selector("", {"alertname": f"Leafkeep{alert}", **({"key": key} if key else {})}): 1
            for alert, names in keys.items()
            for key in names.split() or [""]
        }
        self.checks.append(
            (minute, 'sum by (alertname, key) (ALERTS{alertstate="firing"})', samples)
        )

    def expect(self, minute: int, record: str, **by_key: float) -> None:
        samples = {selector("", {"key": key}): value for key, value in by_key.items()}
        self.checks.append((minute, f"sum by (key) ({record})", samples))

    def check(self, every: int = 1) -> None:
        minutes = range(0, max(minute for minute, _, _ in self.checks) + 1, every)

        def values(reading: Reading) -> str:
            readings = (at(minute, reading) for minute in minutes)
            return " ".join("stale" if value is None else str(value) for value in readings)

        case = {
            "interval": f"{every}m",
            "input_series": [{"series": s, "values": values(r)} for s, r in self.series.items()],
            "promql_expr_test": [
                {
                    "eval_time": f"{minute}m",
                    "expr": expression,
                    "exp_samples": [{"labels": s, "value": v} for s, v in samples.items()],
                }
                for minute, expression, samples in self.checks
            ],
        }
        file = new_folder() / "test.yml"
        suite = {"rule_files": [str(RULES)], "evaluation_interval": f"{every}m", "tests": [case]}
        file.write_text(json.dumps(suite))
        run("promtool", "test", "rules", file)

    def test_keys_alert_by_what_is_left(self) -> None:
        for name, used in {"fine": 800, "late": 850, "low": 901, "spent": 1000}.items():
            self.key(name, used)
        self.key("reserved", 950, reserve=50)
        self.key("provided", 850)
        self.key("provided", 0, version=2, primary=0, successor=1)
        self.expect_alerts(0)
        urgent = {"KeyLow": "low", "KeyOnReserve": "reserved", "KeyExhausted": "spent"}
        self.expect_alerts(10, **urgent)
        self.expect_alerts(70, **urgent, NoSuccessor="late low reserved spent")
        self.check()

    def test_few_time_keys_alert_earlier(self) -> None:
        self.key("fine", 750, security_bits=130)
        self.key("near", 760, security_bits=128)
        self.key("stateful", 760)
        self.expect_alerts(10, FewTimeLimit="near")
        self.check()

    def test_retired_versions_stay_quiet(self) -> None:
        self.key("rotated", 1000, primary=0, witness_behind=1)
        self.key("rotated", 950, version=2, primary=0, security_bits=120)
        self.key("rotated", 0, version=3)
        self.key("disabled", 950, state=DISABLED, witness_behind=1, security_bits=120)
        self.key("destroyed", 1000, state=DESTROYED)
        self.expect_alerts(70)
        self.check()

    def test_a_version_that_callers_name_alerts_like_the_primary(self) -> None:
        named: dict[str, tuple[int, dict[str, Reading]]] = {
            "fine": (500, {}),
            "low": (950, {}),
            "reserved": (950, {"reserve": 50}),
            "spent": (1000, {}),
            "few": (800, {"security_bits": 120}),
            "behind": (500, {"witness_behind": step(25, 0, 1)}),
        }
        for name, (used, gauges) in named.items():
            self.key(name, step(20, used - 1, used), 1, BOTH, primary=0, **gauges)
            self.key(name, 0, version=2)
        self.key("fast", step(20, 0, 90), primary=0, days_left=9)
        self.key("fast", 0, version=2, state=DISABLED)
        self.expect_alerts(19)
        self.expect_alerts(
            90,
            KeyLow="low",
            KeyOnReserve="reserved",
            KeyExhausted="spent",
            FewTimeLimit="few",
            WitnessBehind="behind",
            KeyRunningOut="fast",
        )
        self.check()

    def test_a_named_version_is_watched_for_a_week_or_until_it_is_disabled(self) -> None:
        for name, state in {"left": 1, "disabled": step(2 * HOUR, 1, DISABLED)}.items():
            self.key(name, step(HOUR, 999, 1000), primary=0, state=state)
            self.key(name, 0, version=2)
        self.expect_alerts(HOUR + 20, KeyExhausted="left disabled")
        self.expect_alerts(3 * HOUR, KeyExhausted="left")
        self.expect_alerts(7 * DAY, KeyExhausted="left")
        self.expect_alerts(7 * DAY + 2 * HOUR)
        self.check(every=5)

    def test_signatures_around_a_promotion_leave_no_alert(self) -> None:
        self.key("k", step(19, 997, step(22, 999, 1000)), primary=step(20, 1, 0))
        self.key("k", 0, version=2, primary=step(20, 0, 1))
        for minute in (23, 31, 90):
            self.expect_alerts(minute)
        self.check()

    def test_a_stale_replica_does_not_revive_a_retired_version(self) -> None:
        self.key("k", 1000, primary=0)
        self.key("k", 950, on=("b",), primary=1)
        self.key("k", 0, version=2, on=("a",))
        self.report("leafkeep_last_sweep_age_seconds", lambda now: 200 + 60 * now, ("b",))
        self.expect_alerts(70, MetricsStale="")
        self.check()

    def test_replicas_are_counted_once_even_as_they_come_and_go(self) -> None:
        self.key("fast", lambda now: min(now, 100), days_left=9)
        self.key("slow", lambda now: min(now, 10), days_left=99)
        for series in [series for series in self.series if 'instance="b"' in series]:
            reading = self.series[series]
            self.series[series] = step(50, reading, None)
            self.series[series.replace('"b"', '"c"')] = step(55, None, reading)
        self.expect(120, "leafkeep:leaves_per_day", fast=100, slow=10)
        self.expect(120, "leafkeep:days_left", fast=9, slow=99)
        self.expect_alerts(14)
        self.expect_alerts(120, KeyRunningOut="fast", NoSuccessor="fast")
        self.check()

    def test_a_key_that_signs_in_bursts_stays_quiet(self) -> None:
        self.key("releases", lambda now: 400 + 20 * ((now + 14 * DAY) // (15 * DAY)), days_left=430)
        for minute in (DAY, DAY + 5, DAY + 20, DAY + 2 * HOUR, 2 * DAY):
            self.expect_alerts(minute)
        self.check(every=5)

    def test_a_slow_key_alerts_by_its_time_and_not_its_share(self) -> None:
        self.key("years", 810, days_left=8 * 365)
        self.key("months", 990, days_left=150)
        self.key("weeks", 997, days_left=45)
        self.key("days", 999, days_left=15)
        self.expect_alerts(70, NoSuccessor="weeks days", KeyLow="weeks days", KeyRunningOut="days")
        self.check()

    def test_a_runaway_caller_pages_while_half_is_left(self) -> None:
        def emptied_in(minutes: int) -> Reading:
            return lambda now: min(max(now - 30, 0) * 1000 // minutes, 1000)

        self.key("hour", emptied_in(60))
        self.key("quarter", emptied_in(15))
        self.key("release", lambda now: min(max(now - 30, 0) * 5, 20) + 800, days_left=135)
        self.key("day", emptied_in(DAY))
        self.expect_alerts(30)
        self.expect_alerts(35, KeyDraining="quarter")
        self.expect_alerts(42, KeyDraining="hour quarter")
        self.check()

    def test_a_busy_key_with_a_successor_reaches_its_end_without_a_page(self) -> None:
        for name in ("provided", "alone"):
            self.key(name, lambda now: now // 4)
        self.key("provided", 0, version=2, primary=0, successor=1)
        low = {"KeyLow": "provided alone", "NoSuccessor": "alone"}
        self.expect_alerts(3960, **low, KeyDraining="alone")
        self.check(every=2)

    def test_certificates_alert_weeks_ahead_or_in_their_last_quarter(self) -> None:
        def certificate(file: str, name: str, start: float, end: float) -> None:
            for gauge, days in (("start", start), ("expiry", end)):
                series = f"leafkeep_certificate_{gauge}_timestamp_seconds"
                self.report(series, days * 86400, file=file, name=name)

        certificate("tls-cert", "server", -700, 22)
        certificate("client-ca", "old", -3000, 21.5)
        certificate("client-ca", "brief", -6, 3)
        certificate("client-ca", "new", 0, 3000)
        names = 'label_replace(ALERTS{alertname="Leafkeep%s", alertstate="firing"}, "key", "$1", "%s", "(.*)")'
        self.expect_alerts(6 * HOUR)
        self.expect(14 * HOUR, names % ("CertificateExpiring", "name"), old=1)
        self.expect(26 * HOUR, names % ("CertificateExpiring", "name"), old=1, brief=1, server=1)
        self.expect(22 * DAY - HOUR, names % ("CertificateExpired", "file"))
        self.expect(22 * DAY + HOUR, names % ("CertificateExpired", "file"), **{"tls-cert": 1})
        self.check(every=HOUR)

    def test_an_advance_or_a_restore_is_not_use(self) -> None:
        self.key("advanced", step(5, 0, 700), skipped=step(5, 0, 700))
        self.key("restored", 700, skipped=step(5, 0, 100))
        self.expect(10, "leafkeep:leaves_per_day", advanced=0, restored=0)
        self.expect_alerts(70)
        self.check()

    def test_other_sites_leaves_are_neither_use_nor_part_of_the_whole(self) -> None:
        self.key("shared", step(5, 0, 950))
        handed = step(5, None, 950)
        self.report("leafkeep_leaves_elsewhere", handed, key="shared", version="1")
        self.expect(10, "leafkeep:leaves_per_day", shared=0)
        self.expect(10, "leafkeep:signatures_remaining:ratio", shared=1)
        self.expect_alerts(70)
        self.check()

    def test_versions_that_cannot_sign_alert(self) -> None:
        self.key("behind", 5, witness_behind=step(10, 1, 0))
        self.key("heir", 5)
        self.key("heir", 0, version=2, primary=0, successor=1, witness_behind=1)
        self.key("heir", 0, version=3, primary=0, state=FAILED)
        self.expect_alerts(6, WitnessBehind="behind heir", GenerationFailed="heir")
        self.expect_alerts(11, WitnessBehind="heir", GenerationFailed="heir")
        self.check()

    def test_a_count_of_leaves_that_falls_alerts(self) -> None:
        self.key("fell", step(10, 5, 3))
        self.key("overtaken", step(10, 5, step(11, 4, 6)))
        self.key("restarted", step(10, 5, None))
        self.key("restarted", step(12, None, 3), on=("new",))
        self.key("lagging", step(10, 5, 6), on=("a",))
        self.key("lagging", step(11, 5, 6), on=("b",))
        self.key("reimported", step(10, 5, 3), state=step(8, 0, step(10, FAILED, 1)))
        self.expect_alerts(9)
        self.expect_alerts(13, LeavesFell="fell overtaken restarted")
        self.expect_alerts(80, LeavesFell="fell restarted")
        self.check()

    def check_a_fall_after_an_outage(self, minutes: int, every: int) -> None:
        back = HOUR + minutes
        for name, used in {"fell": 3, "kept": 5, "rose": 6}.items():
            self.key(name, step(HOUR, 5, step(back, None, used)))
            self.key(f"{name}_moved", step(HOUR, 5, None))
            self.key(f"{name}_moved", step(back, None, used), on=("new",))
        self.expect_alerts(back - every)
        self.expect_alerts(back, LeavesFell="fell fell_moved")
        self.check(every)

    def test_a_fall_alerts_after_an_outage_of_hours(self) -> None:
        self.check_a_fall_after_an_outage(2 * HOUR, every=1)

    def test_a_fall_alerts_after_an_outage_of_weeks(self) -> None:
        self.check_a_fall_after_an_outage(20 * DAY, every=HOUR)

    def test_a_fall_alerts_until_it_is_made_up_or_the_version_cannot_sign(self) -> None:
        self.key("left", step(10, 5, 3))
        self.key("advanced", step(10, 5, step(100, 3, 9)))
        self.key("disabled", step(10, 5, 3), state=step(100, 1, DISABLED))
        self.key("idle", step(10, 5, step(90, None, 3)), state=DISABLED)
        self.expect_alerts(99, LeavesFell="left advanced disabled idle")
        self.expect_alerts(101, LeavesFell="left advanced idle")
        self.expect_alerts(170, LeavesFell="left")
        self.check()

    def test_a_stale_replica_does_not_hide_a_fall(self) -> None:
        self.key("k", step(10, 5, None), on=("a",))
        self.key("k", 5, on=("b",))
        self.key("k", step(12, None, 3), on=("new",))
        self.report("leafkeep_last_sweep_age_seconds", step(10, 2, 90), ("b",))
        self.report("leafkeep_last_sweep_age_seconds", step(12, None, 2), ("new",))
        self.expect_alerts(11)
        self.expect_alerts(12, LeavesFell="k")
        self.check()

    def test_an_enabled_version_alerts_until_it_is_confirmed(self) -> None:
        self.key("waiting", 5, unconfirmed=step(10, 0, step(20, 1, 0)))
        self.key("fine", 5, unconfirmed=0)
        self.key("disabled", 5, unconfirmed=1, state=DISABLED)
        self.expect_alerts(10)
        self.expect_alerts(11, KeyUnconfirmed="waiting")
        self.expect_alerts(20)
        self.check()

    def test_a_stale_replica_neither_hides_nor_keeps_an_unconfirmed_version(self) -> None:
        self.report("leafkeep_last_sweep_age_seconds", step(10, 2, 100), ("a",))
        self.report("leafkeep_last_sweep_age_seconds", 90, ("b",))
        for name, (live, stale) in {"confirmed": (0, 1), "waiting": (1, 0)}.items():
            self.key(name, 5, on=("a",), unconfirmed=live)
            self.key(name, 5, on=("b",), unconfirmed=stale)
        self.expect_alerts(5, KeyUnconfirmed="waiting")
        # With no recent sweep anywhere, any replica is believed.
        self.expect_alerts(15, KeyUnconfirmed="confirmed waiting")
        self.check()

    def test_a_store_that_stays_out_of_date_alerts(self) -> None:
        self.report("leafkeep_store_current", step(5, 1, step(8, 0, 1)), store="database")
        self.report("leafkeep_store_current", 0, ("b",), store="database")
        self.report("leafkeep_store_current", step(20, 1, step(40, 0, 1)), ("a",), store="witness")
        self.report("leafkeep_store_current", 1, ("b",), store="witness")
        self.report("leafkeep_last_sweep_age_seconds", 90, ("b",))
        for minute in (7, 24, 40):
            self.expect_alerts(minute)
        self.expect_alerts(25, StoreNotCurrent="")
        self.check()

    def test_a_lost_version_alerts_until_it_is_written_off(self) -> None:
        self.report("leafkeep_versions_lost", step(10, 0, step(200, 2, 0)))
        self.expect_alerts(9)
        self.expect_alerts(190, VersionLost="")
        self.expect_alerts(201)
        self.check()

    def test_events_alert_for_an_hour_even_from_before_the_first_scrape(self) -> None:
        for counter in EVENTS:
            self.report(f"leafkeep_{counter}_total", step(70, 0, 1), ("a",))
            self.report(f"leafkeep_{counter}_total", step(150, None, 1), ("new",))
        for minute in (69, 135, 215):
            self.expect_alerts(minute)
        for minute in (70, 125, 150, 205):
            self.expect_alerts(minute, **dict.fromkeys(EVENTS.values(), ""))
        self.check()

    def test_events_alert_when_a_daemon_counts_them_as_it_returns_from_an_outage(self) -> None:
        for counter in EVENTS:
            name = f"leafkeep_{counter}_total"
            self.report(name, step(70, 0, step(200, None, 1)), ("a",))
            # An old count, which a gap in the scrapes does not make new.
            self.report(name, step(70, 3, step(280, None, 3)), ("b",))
        for minute in (199, 265, 285):
            self.expect_alerts(minute)
        for minute in (200, 255):
            self.expect_alerts(minute, **dict.fromkeys(EVENTS.values(), ""))
        self.check()

    def test_an_outage_is_urgent_once_it_takes_every_replica(self) -> None:
        for replica, minute in (("a", 10), ("b", 20)):
            self.report("up", step(minute, 1, 0), (replica,))
            self.report("leafkeep_build_info", step(minute, 1, None), (replica,))
        self.expect_alerts(12)
        self.expect_alerts(16, MetricsStale="")
        self.expect_alerts(23, MetricsStale="", Down="")
        self.check()

    def test_a_store_is_down_when_no_replica_reaches_it(self) -> None:
        self.report("leafkeep_store_up", 0, ("a",), store="witness")
        self.report("leafkeep_store_up", step(10, 1, 0), ("b",), store="witness")
        self.expect_alerts(11)
        self.expect_alerts(13, StoreDown="")
        self.check()

    def test_one_replica_without_its_token_alerts(self) -> None:
        self.report("leafkeep_kek_up", 1, ("a",))
        self.report("leafkeep_kek_up", step(10, 1, step(20, 0, 1)), ("b",))
        self.expect_alerts(11)
        self.expect_alerts(13, KekDown="")
        self.expect_alerts(21)
        self.check()

    def test_a_silent_tpm_alerts(self) -> None:
        self.report("leafkeep_anchor_up", step(10, 1, step(20, 0, 1)), ("a",))
        self.expect_alerts(11)
        self.expect_alerts(13, AnchorDown="")
        self.expect_alerts(21)
        self.check()

    def test_connections_alert_near_the_replicas_own_limit(self) -> None:
        self.report("leafkeep_connections_limit", 4096, ("a",))
        self.report("leafkeep_connections_limit", 500, ("b",))
        self.report("leafkeep_open_files", step(10, 400, 410))
        self.expect_alerts(12)
        self.expect_alerts(16, ConnectionsHigh="")
        self.check()

    def test_tree_reloads_alert_only_if_they_go_on(self) -> None:
        self.report("leafkeep_tree_reloads_total", lambda now: now // 2 + 500 * (now > 5), ("a",))
        self.report("leafkeep_tree_reloads_total", lambda now: 5 * max(now - 60, 0), ("b",))
        self.expect_alerts(40)
        self.expect_alerts(80)
        self.expect_alerts(100, TreeCacheTooSmall="")
        self.check()

    def test_a_generation_alerts_after_an_hour_in_the_queue(self) -> None:
        for name, queued in {"stuck": 1, "started": step(50, 1, 0)}.items():
            self.key(name, 0, on=("a",), state=0, generation_queued=queued)
            self.key(name, 0, on=("b",), state=0, generation_queued=1)
        self.expect_alerts(55)
        self.expect_alerts(65, GenerationQueued="stuck")
        self.check()

    def test_a_request_that_waits(self) -> None:
        self.report("leafkeep_key_approvals_waiting", step(30, 0, 1), key="firmware")
        self.expect_alerts(29)
        self.expect_alerts(31, ApprovalsWaiting="firmware")
        self.check()

    def test_only_the_services_own_errors_alert(self) -> None:
        def failures(now: int) -> float:
            return 2 * now + 20 * max(now - 30, 0)

        self.report("leafkeep_refusals_total", lambda now: 500 * now, reason="NOT_ALLOWED")
        self.report("leafkeep_refusals_total", failures, reason="DATABASE_UNAVAILABLE")
        self.report("leafkeep_reload_failed", step(30, 0, 1), file="tls")
        self.expect_alerts(30)
        self.expect_alerts(50, Errors="", ReloadFailed="")
        self.check()

    def test_refusals_for_the_state_of_the_stores_are_the_services_own(self) -> None:
        # Each is too rare to alert by itself.
        for reason in ("KEY_UNCONFIRMED", "WITNESS_SHARED"):
            self.report("leafkeep_refusals_total", lambda now: 4 * now, reason=reason)
        self.expect_alerts(20, Errors="")
        self.check()


class DocumentationTest(unittest.TestCase):
    def test_the_manual_lists_every_alert(self) -> None:
        listed = re.findall(r"`(Leafkeep\w+)`", (CHECKOUT / "docs/monitoring.md").read_text())
        self.assertEqual(set(listed), set(re.findall(r"- alert: (\w+)", RULES.read_text())))

    def test_every_alert_links_to_a_section_of_the_runbook(self) -> None:
        headings = re.findall(r"(?m)^#+ (.*)", (CHECKOUT / "docs/runbook.md").read_text())
        anchors = {heading.lower().replace(" ", "-") for heading in headings}
        links = re.findall(r"runbook_url: docs/runbook.md#(.*)", RULES.read_text())
        self.assertEqual(len(links), RULES.read_text().count("- alert:"))
        self.assertLessEqual(set(links), anchors)
