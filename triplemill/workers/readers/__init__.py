"""Files as people save them, turned into documents."""
