"""A seeded random walk in Chromium, against a plain record of what the user has done.

LSRL_WALK_STEPS=200 takes the long walk, and LSRL_WALK_SEED another way.
"""

import os
import random
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
from browsing import downloaded, enter, paste, point, settle, switch, upload
from forms import equation_in
from playwright.sync_api import expect

import lsrl

pytest_plugins = ["browsers"]

STEPS, SEED = int(os.environ.get("LSRL_WALK_STEPS", 13)), int(os.environ.get("LSRL_WALK_SEED", 1))
CARS = pl.read_csv(Path(lsrl.__file__).parent / "web/examples/cars.csv")


@dataclass
class DataSet:
    frame: pl.DataFrame
    x: int = 0
    y: int = 1
    excluded: set[int] = field(default_factory=set)
    """As the page numbers them: the first row of data is 2."""
    name: str = ""

    def equation(self):
        rows, names = [row - 2 for row in self.excluded], {"y": self.name} if self.name else None
        return lsrl.fit(
            self.frame, x=f"@{self.x + 1}", y=f"@{self.y + 1}", exclude=rows, names=names
        ).equation


class Walk:
    def __init__(self, page):
        self.page, self.dice, self.source = page, random.Random(SEED), "Paste"
        self.sets = {"Paste": None, "File": None, "Example": DataSet(CARS)}
        self.answer = ""
        self.paste()

    @property
    def data(self):
        return self.sets[self.source]

    def rows(self, count):
        """Every table has the same names, so only its values tell it from the last."""
        return pl.DataFrame({name: self.dice.sample(range(1, 900), count) for name in "abc"})

    def paste(self):
        self.switch_source("Paste")
        self.sets["Paste"] = DataSet(self.rows(9))
        paste(self.page, self.data.frame.write_csv())

    def insert_a_row(self):
        self.switch_source("Paste")
        data, at = self.data, self.dice.randrange(len(self.data.frame) + 1)
        data.frame = pl.concat([data.frame[:at], self.rows(1), data.frame[at:]])
        data.excluded = {row + (row - 2 >= at) for row in data.excluded}
        paste(self.page, data.frame.write_csv())

    def upload(self):
        self.source, self.sets["File"] = "File", DataSet(self.rows(9))
        upload(self.page, "data.csv", self.data.frame.write_csv())

    def switch_source(self, source=None):
        self.source = source or self.dice.choice([name for name, data in self.sets.items() if data])
        switch(self.page, self.source)

    def choose(self):
        data = self.data
        if data.frame.width == 3:
            data.x = 3 - data.x - data.y
            self.page.get_by_label("Explanatory variable (x)").select_option(f"@{data.x + 1}")

    def name(self):
        self.data.name = self.dice.choice(["mass", "yield", "cost"])
        enter(self.page, "Name of y", self.data.name)

    def leave_out(self):
        data = self.data
        row = self.dice.choice(
            sorted(data.excluded) if len(data.excluded) > 3 else range(2, len(data.frame) + 2)
        )
        data.excluded ^= {row}
        point(self.page, row).press("Enter")

    def reload(self):
        self.page.reload()
        self.choose_the_file_again()

    def back(self):
        self.page.get_by_role("link", name="Fit it yourself").click()
        expect(self.page.locator("#board")).to_be_visible()
        self.page.go_back()

    def follow_an_example(self):
        self.page.goto("/?example=cars")
        self.source = "Example"
        self.choose_the_file_again()

    def follow_a_worksheet_and_go_back(self):
        self.page.goto("/practise?seed=7&topic=line")
        settle(self.page)
        expect(answer := self.page.locator(".task input").first).to_have_value(self.answer)
        self.answer = str(self.dice.randrange(100))
        answer.fill(self.answer)
        self.page.go_back()
        self.choose_the_file_again()

    def download(self):
        assert equation_in(downloaded(self.page).read_text()) == self.data.equation()

    def choose_the_file_again(self):
        """No page may keep a file past its own life. The file's choices are kept, and return with it."""
        settle(self.page)
        if source := self.sets["File"] and self.source:
            upload(self.page, "data.csv", self.sets["File"].frame.write_csv())
            switch(self.page, source)

    def check(self):
        page, data = self.page, self.data
        settle(page)
        expect(page.locator(".equation").first).to_have_text(data.equation())
        shown = page.evaluate("Object.fromEntries(new FormData(document.forms[0]))")
        assert (shown["source"], shown["x"], shown["y"]) == (
            self.source.lower(),
            f"@{data.x + 1}",
            f"@{data.y + 1}",
        )
        assert shown["exclude"] == ", ".join(map(str, sorted(data.excluded)))
        assert shown["text"] == self.sets["Paste"].frame.write_csv()


def test_the_screen_and_the_report_are_the_library_s_fit_after_every_action(page):
    walk = Walk(page)
    actions = [
        *(walk.paste, walk.insert_a_row, walk.upload, walk.switch_source, walk.choose, walk.name),
        *(walk.leave_out, walk.leave_out, walk.reload, walk.back, walk.follow_an_example),
        *(walk.follow_a_worksheet_and_go_back, walk.download),
    ]
    for step in range(STEPS):
        if step % len(actions) == 0:  # so that a short walk still takes every action
            walk.dice.shuffle(actions)
        print(step, (action := actions[step % len(actions)]).__name__)
        action()
        walk.check()
        if STEPS >= 200:
            walk.download()
