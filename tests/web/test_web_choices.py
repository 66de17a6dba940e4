"""Which data the page fits, and whose choices it fits them with."""

import datetime

import pytest
from forms import STUDENTS, SUMMARY, Answer, upload, workbook

from lsrl.web.lists import cells_of

TABLE = "a,b,c\n1,2,30\n2,4,10\n3,99,20\n4,8,50\n5,10,40\n6,12,70\n"


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("1\r\n2\r\n\r\n4\r\n", "1|2||4"),
        ("\n2\n3", "|2|3"),
        ("1\t\t3\n", "1||3"),
        ("1,2,,4", "1|2||4"),
        ("1, 2, , 4,", "1|2||4"),
        ("1,2,3,4,5\n6,7", "1|2|3|4|5|6|7"),
        ("1,2, 3, 4", "1|2|3|4"),
        ("1, 2,\n3, 4", "1|2|3|4"),
        ("1,\n2,\n3", "1|2|3"),
        ("1 2 3\n\n4 5", "1|2|3|4|5"),
        ("{1,2,3}", "1|2|3"),
        ("1,5\n2\n3,5", "1,5|2|3,5"),
        ("1,5; 2; 3,5", "1,5|2|3,5"),
        ("1,5 2 3,5", "1,5|2|3,5"),
        ("900, 1,200, 2,500", "900|1,200|2,500"),
        ("5 March 2024, 6 March 2024", "5 March 2024|6 March 2024"),
        ("March 5, 2024\nMarch 6, 2024", "March 5, 2024|March 6, 2024"),
    ],
)
def test_a_list_keeps_its_blanks_and_gives_a_comma_one_meaning(text, cells):
    assert cells_of(text) == cells.split("|")


def test_a_blank_last_cell_is_a_missing_value_but_a_short_list_is_an_error():
    assert Answer(source="lists", list_x="1\n2\n3\n4\n", list_y="2\n4\n6\n\n").slope == 2
    assert "list_y" in Answer(source="lists", list_x="1\n2\n3\n4\n", list_y="2\n4\n6\n").errors


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n2 4 6",
        "1,2,3,4,5\n2,4,6,8,10",
        "x,y\n1,2\n2,4\n3,6\n\ny = 9x + 1",
        "x\ty\tz\n1\t2\t5\n2\t4\t1\n3\t6\t7\ny = 9x + 1",
        "x,1,2,3,4\ny,2,4,6,8\ny = 9x + 1",
        "x;y\n1,5;3\n2,5;5\n3,5;7\ny = 9x + 1",
    ],
)
def test_rows_of_numbers_are_the_data(text):
    page = Answer(text=text)
    assert page.slope == 2
    assert page.html.count('id="scatter-') >= 3


def test_the_preview_names_the_sheet_and_shows_percentages_as_they_are_fitted():
    page = upload(workbook(Sales=[("week", "share"), (1, 0.13), (2, 0.15), (3, 0.17)]), "book.xlsx")
    assert page.slope == 2
    assert "of the sheet “Sales”" in page.text
    assert "1 13% 2 15% 3 17%" in page.text


def test_each_sheet_has_choices_of_its_own():
    content = workbook(
        **{name: [("a", "b"), *((x, k * x) for x in range(5))] for name, k in (("one", 2), ("two", 4))}
    )
    page = upload(content, sheet="one", x="@2", y="@1", exclude="3")
    page = upload(content, **page.values | {"sheet": "two"})
    assert (page.slope, page.values["exclude"]) == (4, "")
    page = upload(content, **page.values | {"sheet": "one"})
    assert (page.slope, page.values["exclude"]) == (0.5, "3")


@pytest.mark.parametrize(
    ("edited", "excluded"),
    [
        (TABLE + "7,14,60\n", "4"),
        (TABLE.replace("1,2,30", "0,0,5\n1,2,30"), "5"),
        (TABLE.replace("1,2,30\n", ""), "3"),
        (TABLE.replace("99", "98"), "4"),
        (TABLE.replace("3,99,20\n", ""), ""),
        (TABLE.replace("3,99,20\n", "") + "7,14,60\n", ""),
        ("a,b,c\n" + "\n".join(reversed(TABLE.split()[1:])), "5"),
        ("".join(f"{name},{row}\n" for name, row in zip("nuvwxyz", TABLE.split())), "4"),
    ],
    ids=["appended", "inserted", "deleted", "corrected", "gone", "replaced", "sorted", "new column"],
)
def test_a_row_that_is_left_out_is_followed_through_an_edit(edited, excluded):
    page = Answer(text=TABLE, exclude="4").then(text=edited)
    assert (page.values["exclude"], page.slope) == (excluded, 2)


def test_deleting_a_row_that_is_left_out_does_not_leave_out_its_twin():
    twins = TABLE + "3,99,20\n7,14,60\n"
    assert (
        Answer(text=twins, exclude="4").then(text=twins.replace("3,99,20\n", "", 1)).values["exclude"] == ""
    )


def test_a_column_keeps_its_role_and_unit_when_it_moves_or_is_renamed():
    page = Answer(text=TABLE, x="@3", y="@1")
    page = page.then(**{next(name for name in page.values if name.startswith("unit_")): "kg"})
    page = page.then(text="".join(f"{at or 'n'},{row}\n" for at, row in enumerate(TABLE.split())))
    assert "a against c (kg)" in page.text
    assert "a against mass (kg)" in page.then(text=page.values["text"].replace(",c", ",mass")).text


def test_new_data_with_the_same_names_inherits_nothing_and_the_old_gets_its_choices_back():
    first = Answer(
        text=TABLE, x="@3", exclude="4", header_row="1", decimal="point", predict="99", do="insist"
    )
    second = first.then(text="a,b,c\n1,3,7\n2,6,1\n3,9,4\n4,12,2")
    assert second.slope == 3
    assert not any(second.values[name] for name in ("exclude", "header_row", "decimal", "predict"))
    again = second.then(text="").then(text=TABLE)
    assert (again.slope, again.values["exclude"]) == (first.slope, "4")
    assert "extrapolated" in again.text


def test_insisting_does_not_pass_to_another_column():
    assert "Refused at 99" in Answer(text=TABLE, predict="99", do="insist").then(x="@3").text


def test_a_link_cannot_replace_what_was_typed():
    page = Answer(text=STUDENTS, link="example=cars&text=1,2&list_x=3&predict=5")
    assert (page.values["text"], page.values["list_x"], page.values["predict"]) == (STUDENTS, "", "5")
    assert page.then(source="paste").values["predict"] == ""


def test_a_field_that_has_not_been_reached_has_no_message():
    assert Answer(source="lists", list_x="1 2 3").errors == {}
    assert Answer(source="summary", mean_x="6").errors == {}
    assert Answer(**SUMMARY, low="2").errors == {}
    assert Answer(text=TABLE, x_2="@3", predict="2").errors == {}
    assert list(Answer(source="lists", list_x="1 2 3", do="analyse").errors) == ["list_y"]


def test_seasons_come_only_from_a_column_of_dates():
    days = [datetime.date(2020 + at // 12, at % 12 + 1, 1) for at in range(36)]
    text = "day,sales\n" + "".join(
        f"{day},{at + 5 * (day.month == 7) + at % 5}\n" for at, day in enumerate(days)
    )
    assert "Jul" in Answer(text=text, season="@1").text
    assert "Jul" not in Answer(text=text, season="@2").text
