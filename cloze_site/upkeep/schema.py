"""Which migrations a database has had, and the tables that they give."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from ml.errors import InputError

Step = tuple[str, str]  # an app and one of its migrations


def applied_migrations() -> list[Step]:
    applied = sorted(MigrationLoader(connection).applied_migrations)
    if not are_known(applied):
        raise InputError("The database is from a newer Cloze Studio. Update this one to use it.")
    return applied


def is_up_to_date() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def are_known(steps: Iterable[Step]) -> bool:
    loader = MigrationLoader(None)
    return all(step in loader.disk_migrations for step in steps)


def tables_after(steps: list[Step]) -> dict[str, type[Model]]:
    """The models as they were then, so that a backup may be older than the code."""
    models = MigrationLoader(None).project_state(steps).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def has_accounts() -> bool:
    if "accounts_teacher" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM accounts_teacher LIMIT 1")
        return cursor.fetchone() is not None
