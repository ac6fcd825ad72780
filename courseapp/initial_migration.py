"""What each app's first migration is built on."""

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations import Migration
from django.db.migrations.state import ProjectState


class InitialMigration(Migration):
    """Makes the app's tables whole, from the state that its operations lead to. So it can hold no data step.

    Taken one at a time, each operation rebuilds nearly every model, which is most of making a database.
    """

    initial = True

    def apply(
        self, project_state: ProjectState, schema_editor: BaseDatabaseSchemaEditor, collect_sql: bool = False
    ) -> ProjectState:
        state = self.mutate_state(ProjectState(project_state.models, project_state.real_apps))
        for model in state.apps.get_app_config(self.app_label).get_models():
            schema_editor.create_model(model)
        return state
