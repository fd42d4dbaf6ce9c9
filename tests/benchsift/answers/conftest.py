"""A warehouse for many questions."""

import pytest

from benchsift.warehouse.connection import writing


@pytest.fixture
def settle(store):
    """Like `store`, for rows that stay as they are. The views that are slow to plan are worked out once, and kept."""

    def fill(*arguments):
        with writing(store(*arguments)) as connection:
            connection.execute("""
                CREATE TABLE kept_figures AS FROM likely_figures;
                CREATE TABLE kept_left_out AS FROM left_out_speeds;
                CREATE OR REPLACE VIEW left_out_speeds AS FROM kept_left_out;
                CREATE OR REPLACE MACRO figures_of(source) AS TABLE
                    FROM kept_figures SEMI JOIN query_table(source) USING (id);
            """)

    return fill
