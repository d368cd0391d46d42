from benchmarks.installation import Installation


def test_it_prints_what_would_be_stored_and_needs_no_database(tmp_path):
    file = tmp_path / "frasi.csv"
    file.write_bytes(
        "Titolo\nN;Dominio;Canonica;Non canonica\n007;poesia;Sì, è;È, sì".encode("cp1252")
    )
    installation = Installation(tmp_path / "home")
    assert installation.command("sentences", file).stdout.splitlines() == [
        "id,domain,variant,text",
        '007,poesia,non_canonical,"È, sì"',
        '007,poesia,canonical,"Sì, è"',
    ]
    assert not list(installation.home.glob("*.sqlite3"))
    file.write_text("id,text\n1,Uno\n1,Due")
    refused = installation.command("sentences", file)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "Row 3: The id “1” is already used by row 2." in refused.stderr
