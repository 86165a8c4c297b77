from django.db import migrations, models

# A title that is the text's heading, or its file's name, came with the file.
FIND_IMPORTED_TITLES = r"""
UPDATE knowledge_document SET imported_title = title
WHERE starts_with(body || E'\n', '# ' || title || E'\n') OR title = replace(regexp_replace(name, '\.[^.]*$', ''), '_', ' ')
"""


class Migration(migrations.Migration):
    dependencies = [
        ("knowledge", "0002_document_files"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="imported_title",
            field=models.CharField(blank=True, editable=False, max_length=255),
        ),
        migrations.RunSQL([FIND_IMPORTED_TITLES], migrations.RunSQL.noop),
    ]
