from files import read

PROSE = "Zoë lives in Köln.\nShe is a baker.\n"


def test_files_of_one_name_are_two_documents_from_any_working_directory(tmp_path, monkeypatch):
    for folder in ("one", "two", ".hidden", "data"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(PROSE)
    (tmp_path / "one" / "loop").symlink_to(tmp_path)
    documents, failures = read(tmp_path, tmp_path)
    monkeypatch.chdir(tmp_path / "one")
    assert (len(documents), failures) == (2, [])
    assert read(tmp_path, "a.txt", "../two", "a.txt") == (documents, [])


def test_a_second_document_under_one_id_does_not_replace_the_first(tmp_path):
    documents, [failure] = read(
        tmp_path, [{"id": "a", "text": "One."}, {"id": "a", "text": "Two."}]
    )
    assert [document.text for document in documents] == ["One."]
    assert failure.startswith("document 2: The id 'a' is taken by document 1")


def test_a_folder_is_read_without_what_systems_leave_in_it(tmp_path):
    for name in ("a.txt", "~$a.docx", "Thumbs.db", ".DS_Store", "photo.png"):
        (tmp_path / name).write_text(PROSE)
    documents, [failure] = read(tmp_path, tmp_path)
    assert len(documents) == 1
    assert "photo.png: This kind of file is not supported" in failure
