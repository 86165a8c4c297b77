from django.contrib import admin

from common.editing.base import SampleAdmin
from escalations.models import SavedReply


@admin.register(SavedReply)
class SavedReplyAdmin(SampleAdmin):
    list_display = ["title", "text"]
    search_fields = ["title", "text"]
