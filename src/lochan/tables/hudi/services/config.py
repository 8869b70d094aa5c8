"""The options that steer the services, with Hudi's defaults."""

from msgspec import Struct

from lochan.core.errors import Unsupported
from lochan.core.settings import Options
from lochan.tables.hudi.errors import invalid_option
from lochan.tables.hudi.table_config import field_list

BY_COMMITS = "KEEP_LATEST_COMMITS"
BY_VERSIONS = "KEEP_LATEST_FILE_VERSIONS"
BY_HOURS = "KEEP_LATEST_BY_HOURS"

CLEAN_POLICY = "hoodie.clean.policy"
COMMITS_RETAINED = "hoodie.clean.commits.retained"
HOURS_RETAINED = "hoodie.clean.hours.retained"
VERSIONS_RETAINED = "hoodie.clean.fileversions.retained"
CLEAN_TRIGGER = "hoodie.clean.trigger.strategy"
CLEAN_EVERY = "hoodie.clean.trigger.max.commits"
MIN_COMMITS = "hoodie.keep.min.commits"
MAX_COMMITS = "hoodie.keep.max.commits"
LAYOUT_STRATEGY = "hoodie.layout.optimize.strategy"
_FAILED_WRITES = "hoodie.clean.failed.writes.policy"
_PLAN = "hoodie.clustering.plan.strategy."
SORT_COLUMNS = f"{_PLAN}sort.columns"
SELECTED_PARTITIONS = f"{_PLAN}partition.selected"
PARTITION_PATTERN = f"{_PLAN}partition.regex.pattern"

# What Hudi 0.x calls them.
_OLD_NAMES = {
    CLEAN_POLICY: "hoodie.cleaner.policy",
    COMMITS_RETAINED: "hoodie.cleaner.commits.retained",
    HOURS_RETAINED: "hoodie.cleaner.hours.retained",
    VERSIONS_RETAINED: "hoodie.cleaner.fileversions.retained",
    CLEAN_EVERY: "hoodie.clean.max.commits",
    _FAILED_WRITES: "hoodie.cleaner.policy.failed.writes",
}
_POLICY_OF = {
    COMMITS_RETAINED: BY_COMMITS,
    HOURS_RETAINED: BY_HOURS,
    VERSIONS_RETAINED: BY_VERSIONS,
}


class Clustering(Struct, frozen=True):
    inline: bool
    schedules_inline: bool
    every: int
    small_file_bytes: int
    target_file_bytes: int
    group_bytes: int
    most_groups: int
    takes_single_files: bool
    sort_columns: tuple[str, ...]
    partitions: tuple[str, ...]
    partition_pattern: str


class ServiceConfig(Struct, frozen=True):
    enabled: bool
    cleans: bool
    clean_policy: str
    clean_every: int
    retained: int  # commits, hours or file versions, as the policy has it
    archives: bool
    min_commits: int
    max_commits: int
    failed_writes: str | None
    clustering: Clustering


def service_config(given: Options) -> ServiceConfig:
    options = Options({new: given[old] for new, old in _OLD_NAMES.items() if old in given}) | given
    # As in Hudi, an amount to retain picks its policy when it is the only one given.
    implied = [policy for key, policy in _POLICY_OF.items() if key in options]
    policy = _choice(options, CLEAN_POLICY, *_POLICY_OF.values()) or (
        implied[0] if len(implied) == 1 else BY_COMMITS
    )
    _choice(options, CLEAN_TRIGGER, "NUM_COMMITS")
    retained = {
        BY_COMMITS: _positive(options, COMMITS_RETAINED, 10),
        BY_HOURS: _positive(options, HOURS_RETAINED, 24),
        BY_VERSIONS: _positive(options, VERSIONS_RETAINED, 3),
    }
    least, most = _positive(options, MIN_COMMITS, 20), _positive(options, MAX_COMMITS, 30)
    if most <= least:
        raise invalid_option(f"{MAX_COMMITS} ({most}) must be above {MIN_COMMITS} ({least}).")
    return ServiceConfig(
        enabled=options.boolean("hoodie.table.services.enabled", True),
        cleans=options.boolean("hoodie.clean.automatic", True),
        clean_policy=policy,
        clean_every=_positive(options, CLEAN_EVERY, 1),
        retained=retained[policy],
        archives=options.boolean("hoodie.archive.automatic", True),
        min_commits=least,
        max_commits=most,
        failed_writes=_choice(options, _FAILED_WRITES, "EAGER", "LAZY", "NEVER"),
        clustering=_clustering(options),
    )


def check_clustering(options: Options) -> None:
    """Refuses what would choose other files, or lay them out in another way."""
    implemented = {
        LAYOUT_STRATEGY: ("linear",),
        "hoodie.clustering.plan.partition.filter.mode": ("none", "selected_partitions"),
        f"{_PLAN}class": ("sparksizebasedclusteringplanstrategy",),
        "hoodie.clustering.execution.strategy.class": ("sparksortandsizeexecutionstrategy",),
    }
    for key, values in implemented.items():
        if options.get(key, "").rpartition(".")[2].lower() not in ("", *values):
            raise Unsupported(f"clustering with {key}={options[key]}")


def _clustering(options: Options) -> Clustering:
    inline = options.boolean("hoodie.clustering.inline")
    schedules = options.boolean("hoodie.clustering.schedule.inline")
    if inline or schedules:
        check_clustering(options)
    return Clustering(
        inline=inline,
        schedules_inline=schedules,
        every=_positive(options, "hoodie.clustering.inline.max.commits", 4),
        small_file_bytes=options.integer(f"{_PLAN}small.file.limit", 300 * 2**20),
        target_file_bytes=_positive(options, f"{_PLAN}target.file.max.bytes", 2**30),
        group_bytes=_positive(options, f"{_PLAN}max.bytes.per.group", 2**31),
        most_groups=_positive(options, f"{_PLAN}max.num.groups", 30),
        takes_single_files=options.boolean(f"{_PLAN}single.group.clustering.enabled", True),
        sort_columns=field_list(options.get(SORT_COLUMNS, "")),
        partitions=field_list(options.get(SELECTED_PARTITIONS, "")),
        partition_pattern=options.get(PARTITION_PATTERN, ""),
    )


def _positive(options: Options, key: str, default: int) -> int:
    number = options.integer(key, default)
    if number < 1:
        raise invalid_option(f"{key} is {number}, and must be at least 1.")
    return number


def _choice(options: Options, key: str, *choices: str) -> str | None:
    if key not in options:
        return None
    if options[key].strip().upper() not in choices:
        raise invalid_option(f"{key} is '{options[key]}', and must be one of {', '.join(choices)}.")
    return options[key].strip().upper()
