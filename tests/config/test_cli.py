def test_exports_are_utf_8_in_any_locale(install):
    (install.folder / "stats.csv").write_text("Name,Goals\nPläyer 01,3\n", encoding="utf-8")
    install.env["PYTHONIOENCODING"] = "ascii"
    install.run("import_stats", "stats.csv", "--league=L", "--season=2024")
    assert "Pläyer 01" in install.run("export_stats", "--league=L", "--season=2024").stdout
