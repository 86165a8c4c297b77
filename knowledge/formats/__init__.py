"""Each kind of file that can become a document, read as Markdown."""
