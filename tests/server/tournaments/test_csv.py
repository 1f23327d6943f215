"""A tournament's table as a spreadsheet reads it."""

import csv
import io

from deadheat_server.features.tournaments.routes import table_csv
from tests.rigs.tournaments import Hall


def test_names_stay_text():
    formulas, others = ["=1+1", "+SUM(A1)", "-2", "@x", "＝1"], ['a,"b"', "x;=1", "山田"]
    hall = Hall().create()
    hall.enter(*formulas, *others)
    rows = list(csv.DictReader(io.StringIO(table_csv(hall.view).decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == [*(f"'{name}" for name in formulas), *others]
    assert (rows[0]["place"], rows[0]["points"], rows[0]["bot"]) == ("1", "0", "no")
