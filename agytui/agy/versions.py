"""The release of agy in which each ability first came."""

STREAM_JSON = (1, 1, 8)
FREE_SLASH_COMMANDS = (1, 1, 11)
ACP = (1, 5, 0)
AUTO_BY_DEFAULT = (1, 5, 7)
SEPARATE_SIGN_INS = (1, 5, 16)
USAGE_SUBCOMMAND = (1, 5, 22)


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
