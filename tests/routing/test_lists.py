import os

import pytest

from pipelines.domain.lists import ListFile, NameList, read_rows

ROWS = [
    {"name": "Weiß & Söhne, OHG", "aliases": "W&S; Weiss Büro", "cost_centre": "0042"},
    {"name": "Café Müller", "aliases": "", "cost_centre": ""},
]
CLEAN = 'name,aliases,cost centre\n"Weiß & Söhne, OHG",W&S; Weiss Büro,0042\nCafé Müller,,\n'
SEMICOLONS = 'Name;Aliases;Cost Centre\r\nWeiß & Söhne, OHG;"W&S; Weiss Büro";0042\r\nCafé Müller;;\r\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        ("sep=;\r\n" + SEMICOLONS + ";;\r\n;;\r\n").encode(),
        ("Our companies,,\n,,\n" + CLEAN).encode(),
        "name\talias\tcost centre\t\nWeiß & Söhne, OHG\tW&S; Weiss Büro\t0042\t\nCafé  Müller ".encode(
            "utf-16"
        ),
    ],
)
def test_a_list_as_spreadsheets_save_it(tmp_path, content):
    (tmp_path / "list.csv").write_bytes(content)
    assert read_rows(tmp_path / "list.csv") == ROWS


def test_a_comma_in_the_only_column_is_part_of_the_name(tmp_path):
    (tmp_path / "list.csv").write_text('Name\nMüller, Jürgen\n"Lang, Eva"\n')
    assert [row["name"] for row in read_rows(tmp_path / "list.csv")] == ["Müller, Jürgen", "Lang, Eva"]


@pytest.mark.parametrize(
    ("aliases", "keys"),
    [("Bee, Cee", {"bee", "cee"}), ("Bee, Inc.", {"bee"}), ("Bee|Cee", {"bee", "cee"}), ("Dee, Ada", set())],
)
def test_aliases_are_parted_at_commas_only_where_those_part_names(aliases, keys):
    names = NameList(rows=({"name": "Ada Dee", "aliases": aliases},))
    assert names.by_key.keys() & {"bee", "cee", "inc", "ada", "dee"} == keys


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"company\nAcme\n", "no column called `name`"),
        (b"name,code\n", "no names"),
        (b"name,code\nAcme, Inc.,7\n", "line 2: there are more cells than columns"),
        (b"name,aliases\n,Acme\n", "line 2: there are aliases, but no name"),
        (b'name,code\n"Acme,7\nBeta,8\n', "quotation mark"),
        (b"PK\x03\x04\x14\x00\x00\x00", "save it as CSV"),
    ],
)
def test_a_wrong_list_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "list.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_rows(tmp_path / "list.csv")


def test_a_changed_list_is_taken_up_and_a_broken_one_is_not(tmp_path):
    path = tmp_path / "list.csv"

    def names_after_writing(content, *, long_ago=True):
        path.write_text(content)
        os.utime(path, (1, len(content)) if long_ago else None)
        return [row["name"] for row in listed.current.rows]

    path.write_text("name\nAcme\n")
    listed = ListFile.model_validate(path)
    assert names_after_writing("name\nAcme\nBe", long_ago=False) == ["Acme"]
    assert names_after_writing("name\nAcme\nBeta\n") == ["Acme", "Beta"]
    assert names_after_writing("company\nCee\n") == ["Acme", "Beta"]
    assert "no column called `name`" in listed.problem
    assert names_after_writing("name\nCee\n") == ["Cee"] and listed.problem is None
