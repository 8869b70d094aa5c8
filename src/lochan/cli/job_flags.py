"""spark-submit's flags, which `submit`, `shell` and `libs` share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lochan.cli import options

# A flag, the setting that it stands for, and its help. Those with none are not listed.
_FLAGS = [
    ("--master", "spark.master", "local[N], or a cluster: spark://HOST:PORT, yarn or k8s://URL."),
    ("--deploy-mode", "spark.submit.deployMode", "client, or on real Spark also cluster."),
    ("--spark-version", "spark.lochan.spark.version", "The Spark to install, such as 4.1."),
    ("--name", "spark.app.name", "The job's name."),
    ("--packages", "spark.jars.packages", "Maven coordinates, separated by commas."),
    ("--jars", "spark.jars", "Jars, on any storage."),
    ("--py-files", "spark.submit.pyFiles", "The .py, .zip and .egg files that the job imports."),
    ("--requirements", "spark.pyspark.virtualenv.requirements", "A file of Python requirements."),
    ("--files", "spark.files", "Files for SparkFiles.get."),
    ("--archives", "spark.archives", "Archives to unpack, each as PATH or PATH#NAME."),
    ("--driver-memory", "spark.driver.memory", "Such as 4g. It limits the embedded engine too."),
    ("--driver-class-path", "spark.driver.extraClassPath", None),
    ("--driver-cores", "spark.driver.cores", None),
    ("--driver-java-options", "spark.driver.extraJavaOptions", None),
    ("--driver-library-path", "spark.driver.extraLibraryPath", None),
    ("--exclude-packages", "spark.jars.excludes", None),
    ("--executor-cores", "spark.executor.cores", None),
    ("--executor-memory", "spark.executor.memory", None),
    ("--keytab", "spark.kerberos.keytab", None),
    ("--num-executors", "spark.executor.instances", None),
    ("--principal", "spark.kerberos.principal", None),
    ("--proxy-user", "spark.lochan.proxyUser", None),
    ("--queue", "spark.yarn.queue", None),
    ("--repositories", "spark.jars.repositories", None),
    ("--total-executor-cores", "spark.cores.max", None),
]


def job_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and passes the command all the settings, defaults included, as `conf`."""

    @functools.wraps(command)
    def run(
        conf: dict[str, str],
        engine: str | None,
        properties_file: Path | None,
        load_spark_defaults: bool,
        supervise: bool,
        verbose: bool,
        **others: Any,
    ) -> None:
        from lochan.jobs.job import with_defaults

        flags = {key: others.pop(_parameter(flag)) for flag, key, _ in _FLAGS}
        flags |= {
            "spark.lochan.engine": engine,
            "spark.driver.supervise": "true" if supervise else None,
        }
        given = conf | {key: value for key, value in flags.items() if value is not None}
        conf = with_defaults(given, properties_file, load_spark_defaults)
        if verbose:
            from lochan.jobs.redaction import Redactor

            for key, value in sorted(Redactor(conf.items()).conf(conf).items()):
                click.echo(f"{key}={value}", err=True)
        command(conf=conf, **others)

    decorators = [
        click.option(
            "--engine",
            type=click.Choice(["embedded", "spark"]),
            help="Where to run. By default embedded, unless the master is a cluster.",
        ),
        options.conf,
        click.option(
            "--properties-file", type=Path, metavar="FILE", help="In place of spark-defaults.conf."
        ),
        *(
            click.option(flag, _parameter(flag), help=text, hidden=not text)
            for flag, _, text in _FLAGS
        ),
        click.option("--load-spark-defaults", is_flag=True, hidden=True),
        click.option("--supervise", is_flag=True, hidden=True),
        click.option("--verbose", "-v", is_flag=True, help="First show the settings, on stderr."),
    ]
    return functools.reduce(lambda done, decorate: decorate(done), reversed(decorators), run)


def _parameter(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")
