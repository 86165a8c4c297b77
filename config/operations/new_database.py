"""Makes our tables in an empty database straight from the models, which is much quicker than replaying migrations.

tests/config/test_serve.py holds that the result is the same.
"""

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from common import transactions
from config.operations.groups import OWN_APPS

# What the migrations do to an empty database and the models do not say.
BESIDES_THE_MODELS = (
    "ALTER TABLE conversations_ticket ALTER COLUMN ref RESTART WITH 1001",
    "ALTER TABLE commerce_quote ALTER COLUMN ref RESTART WITH 3001",
    "ALTER TABLE commerce_order ALTER COLUMN ref RESTART WITH 5001",
    "ALTER TABLE knowledge_passage SET (toast_tuple_target = 8160)",
)


def create_tables() -> None:
    """Does nothing if any migration of ours has run. Call `migrate` afterwards, for permissions and added apps."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    ours = {migration for migration in graph.nodes if migration[0] in OWN_APPS}
    if not ours.isdisjoint(executor.loader.applied_migrations):
        return
    connection.cursor().execute(transactions.NO_LIMITS)
    executor.migrate([last for last in graph.leaf_nodes() if ours.isdisjoint(graph.forwards_plan(last))])
    with connection.schema_editor() as editor:  # one transaction, so an interrupted start leaves none of them
        for label in OWN_APPS:
            for model in apps.get_app_config(label).get_models():
                editor.create_model(model)
        for statement in BESIDES_THE_MODELS:
            editor.execute(statement)
        for label, name in sorted(ours):
            executor.recorder.record_applied(label, name)
