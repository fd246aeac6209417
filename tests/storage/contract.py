from concurrent.futures import ThreadPoolExecutor


class StoreContract:
    """What every store must do."""

    def test_what_is_put_is_read_listed_and_deleted(self, store, tmp_path):
        key = "a b/März+1 %41.pdf"
        (tmp_path / "body").write_bytes(b"second")
        store.put(key, b"first")
        store.put(key, tmp_path / "body")
        assert store.read(key) == b"second"
        assert store.download(key, tmp_path / "copy") and (tmp_path / "copy").read_bytes() == b"second"
        assert [(entry.key, entry.size) for entry in store.entries()] == [(key, 6)]
        store.delete(key)
        store.delete(key)
        assert (store.read(key), store.exists(key), store.download(key, tmp_path / "x")) == (
            None,
            False,
            False,
        )

    def test_only_the_first_creation_counts(self, store):
        for key, body in (("decision", b"first"), ("receipt", b"")):
            assert store.create(key, body)
            assert not store.create(key, b"second")
            assert store.read(key) == body and store.exists(key)
        assert sorted(entry.key for entry in store.entries()) == ["decision", "receipt"]

    def test_a_race_to_create_has_one_winner(self, store):
        with ThreadPoolExecutor(2) as racers:
            won = list(racers.map(lambda number: store.create("race", b"%d" % number), range(2)))
        assert sorted(won) == [False, True]
        assert store.read("race") == b"%d" % won.index(True)

    def test_a_listing_takes_the_start_of_a_name(self, store):
        for key in ("d/ab/ab1.json", "d/ab/ab2.json", "d/ac/ac1.json"):
            store.put(key, b"")
        assert [entry.key for entry in store.entries("d/ab/ab1")] == ["d/ab/ab1.json"]
        assert len(list(store.entries("d/"))) == 3
        assert list(store.entries("nothing/")) == []
