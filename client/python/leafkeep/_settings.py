"""Where a client's settings come from: its arguments, then a settings file, then the environment."""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from leafkeep._errors import SettingsError

StrPath = str | os.PathLike[str]

_MAX_FILE_SIZE = 1 << 20
_DAY = 86400
_SERVER = re.compile(r"(dns:///)?([\w.-]+|\[[\w:.%]+\]):\d{1,5}")
# What a shell and systemd read alike.
_SETTING = re.compile(
    r"""(?:export\s+)?(?P<name>[A-Za-z_]\w*)\s*=\s*+
        (?: '(?P<single>[^']*)'
          | "(?P<double>(?:[^"\\$`]|\\.)*)"
          | (?P<bare>(?:(?!\ \#)[^"'\\$`])*) )""",
    re.VERBOSE,
)
_TRUTHS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("", "0", "false", "no", "off"), False
)


def read_text(path: Path) -> str:
    """Reads UTF-8, or UTF-16 with its byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_SIZE + 1)
        if len(data) > _MAX_FILE_SIZE:
            raise SettingsError(f"{path} is larger than the limit of 1 MiB.")
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return data.decode("utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}.") from None
    except UnicodeError:  # It would carry the bytes, which may be a key.
        pass
    raise SettingsError(f"{path} is not text. Save it as UTF-8.")


def _read_settings_file(path: Path) -> dict[str, str]:
    settings = {}
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        if not (match := _SETTING.fullmatch(line)):
            raise SettingsError(
                f"line {number} of {path} is not like LEAFKEEP_SERVER=host:7450. Write the value "
                "out, in 'single quotes' and alone on its line."
            )
        double = re.sub(r'\\(["\\$`])', r"\1", match["double"] or "")
        settings[match["name"]] = match["single"] or match["bare"] or double
    if not settings:
        raise SettingsError(f"{path} has no settings.")
    return settings


@dataclass(frozen=True)
class Identity:
    """The files for TLS. All are None in plaintext."""

    ca: Path | None = None
    cert: Path | None = None
    cert_key: Path | None = None
    token_file: Path | None = None


class Variables:
    """The LEAFKEEP_ variables. Each method takes the argument that overrides one."""

    def __init__(self, config: StrPath | None) -> None:
        self._values = dict(os.environ)
        if config := config or self._get("CONFIG"):
            self._values |= _read_settings_file(Path(config))

    def _get(self, name: str) -> str:
        return self._values.get(f"LEAFKEEP_{name}", "")

    def servers(self, given: str | Sequence[str] | None) -> list[str]:
        if given is None:
            given = self._get("SERVER") or "127.0.0.1:7450"
        servers = [name.strip() for name in (given.split(",") if isinstance(given, str) else given)]
        for server in servers or [""]:
            if not _SERVER.fullmatch(server):
                raise SettingsError(
                    f"a server is HOST:PORT, such as 127.0.0.1:7450, not {server!r}."
                )
        return servers

    def seconds(self, given: float | None, name: str, default: float, days: int) -> float:
        try:
            seconds = float(self._get(name) or default) if given is None else given
        except ValueError:
            raise SettingsError(f"LEAFKEEP_{name} must be a number of seconds.") from None
        if not 0 <= seconds <= days * _DAY:
            raise SettingsError(f"a time must be from 0 to {days * _DAY} seconds, not {seconds}.")
        return seconds

    def identity(self, plaintext: bool | None, **given: StrPath | None) -> Identity:
        """An argument also overrides the variables that would conflict with it."""
        if plaintext is None:
            text = "" if any(given.values()) else self._get("PLAINTEXT")
            if (plaintext := _TRUTHS.get(text.lower())) is None:
                raise SettingsError(f"LEAFKEEP_PLAINTEXT must be 1 or 0, not {text!r}.")
        elif plaintext and not any(given.values()):
            return Identity()
        ignored = {"cert", "cert_key"} if given["token_file"] else set()
        ignored |= {"token_file"} if given["cert"] or given["cert_key"] else set()
        files = {
            name: Path(path).absolute()
            for name, argument in given.items()
            if (path := argument or ("" if name in ignored else self._get(name.upper())))
        }
        allowed = [set()] if plaintext else [{"ca", "cert", "cert_key"}, {"ca", "token_file"}]
        if set(files) not in allowed:
            raise SettingsError(
                "say how to connect, in arguments or LEAFKEEP_ settings: either ca, cert and "
                "cert_key, or ca and token_file, or plaintext for a daemon on this machine. Found: "
                f"{', '.join([*files, *['plaintext'] * plaintext]) or 'none of them'}."
            )
        return Identity(**files)
