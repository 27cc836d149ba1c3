"""Reads an edit as the editor's page sends it, and hands it to the rule that carries it out."""

from django import forms

from generator.editing import blanks, history, options, preferences
from generator.editing.session import apply_edit
from generator.sheet import Item, Sheet
from generator.suggestions import ask_for_blanks, usual_count
from ml.errors import InputError
from ml.interface import Focus
from ml.text import MAX_BLANKS, normalise

# What each action is called when it is undone.
LABELS = {
    "toggle": "marking or unmarking a blank",
    "suggest": "suggesting blanks",
    "make_test": "making the test",
    "generate": "generating distractors",
    "title": "changing the title",
    "tags": "changing the tags",
    "setting": "changing a setting",
    "confirm_all": "confirming the keys",
    "undo": None,
    "remove": "removing a blank",
    "link": "linking blanks",
    "unlink": "unlinking blanks",
    "regenerate": "regenerating a question",
    "confirm": "confirming a key",
    "overrule": "overruling a warning",
    "restore_warnings": "showing warnings again",
    "type": "typing an option",
    "swap": "swapping an option",
    "replace": "replacing an option",
    "lock": "locking an option",
    "unlock": "unlocking an option",
    "match_case": "changing a capital letter",
    "make_key": "changing the key",
}
_TYPED = ("title", "tags", "type")


class CleanText(forms.CharField):
    """Drops NUL and other invisible characters, which Django's own field refuses or keeps."""

    def to_python(self, value: object) -> str:
        return normalise(super().to_python(value) or "")


class EditForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in LABELS])
    revision = forms.IntegerField()
    token = forms.SlugField(required=False, max_length=40)
    blank = forms.IntegerField(required=False)
    slot = forms.IntegerField(required=False)
    option = forms.IntegerField(required=False)
    start = forms.IntegerField(required=False, min_value=0)
    end = forms.IntegerField(required=False, min_value=0)
    name = forms.SlugField(required=False, max_length=40)
    value = CleanText(required=False)
    was = CleanText(required=False)
    count = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_BLANKS,
        error_messages=dict.fromkeys(
            ["invalid", "min_value", "max_value"], f"Ask for 1 to {MAX_BLANKS} blanks."
        ),
    )
    focus = forms.ChoiceField(required=False, choices=[(each.value, each.value) for each in Focus])
    words = CleanText(
        required=False,
        max_length=10_000,
        error_messages={"max_length": "A word list may have at most 10,000 characters."},
    )

    def apply(self, pk: int) -> str:
        if not self.is_valid():
            raise InputError(str(next(iter(self.errors.values()))[0]))
        edit = self.cleaned_data
        action = edit["action"]
        return apply_edit(
            pk,
            self._change,
            revision=edit["revision"],
            label=LABELS[action],
            token=edit["token"],
            field=f"{action}:{edit['blank']}:{edit['slot']}" if action in _TYPED else "",
        )

    def _change(self, sheet: Sheet) -> str | None:
        pk, slot = self.cleaned_data["blank"], self.cleaned_data["slot"]
        if pk is None:
            return self._change_passage(sheet)
        item = next((item for item in sheet.items if item.blank.pk == pk), None)
        if item is None:
            raise InputError("That blank has been removed.")
        if slot is None:
            return self._change_blank(sheet, item)
        if slot not in item.slots:
            raise InputError("That option has been removed.")
        return self._change_option(sheet, item, slot)

    def _change_passage(self, sheet: Sheet) -> str | None:
        edit, passage = self.cleaned_data, sheet.passage
        match edit["action"]:
            case "toggle":
                return blanks.toggle_blank(sheet, (edit["start"] or 0, edit["end"] or 0))
            case "suggest" | "make_test":
                ask_for_blanks(
                    passage,
                    edit["count"] or usual_count(passage.text),
                    Focus(edit["focus"] or Focus.MIXED),
                    edit["words"],
                    then_generate=edit["action"] == "make_test",
                )
            case "generate":
                options.generate_missing(sheet)
            case "title":
                preferences.rename(passage, edit["value"])
            case "tags":
                preferences.set_tags(passage, edit["value"])
            case "setting":
                return preferences.set_for_passage(sheet, edit["name"], edit["value"])
            case "confirm_all":
                blanks.confirm_keys(sheet.items)
            case "undo":
                return history.undo(passage)
            case _:
                raise InputError("Choose a question first.")
        return None

    def _change_blank(self, sheet: Sheet, item: Item) -> str | None:
        edit = self.cleaned_data
        match edit["action"]:
            case "remove":
                return blanks.remove_blank(item)
            case "link":
                blanks.link_with_next(sheet, item)
            case "unlink":
                blanks.unlink(item)
            case "regenerate":
                options.regenerate(item)
            case "setting":
                return preferences.set_for_blank(item, edit["name"], edit["value"])
            case "confirm":
                blanks.confirm_keys([item])
            case "overrule":
                options.overrule(item, edit["name"])
            case "restore_warnings":
                options.restore_warnings(item)
            case _:
                raise InputError("Choose an option first.")
        return None

    def _change_option(self, sheet: Sheet, item: Item, slot: int) -> str | None:
        edit = self.cleaned_data
        match edit["action"]:
            case "type":
                options.type_option(sheet, item, slot, edit["value"], typed_over=edit["was"])
            case "swap":
                options.swap_option(item, slot, edit["option"])
            case "replace":
                options.replace_option(sheet, item, slot)
            case "lock" | "unlock":
                options.lock_option(options.option_in(item, slot), locked=edit["action"] == "lock")
            case "match_case":
                options.match_case(sheet, item, options.option_in(item, slot))
            case "make_key":
                return blanks.make_key(sheet, item, options.option_in(item, slot))
            case _:
                raise InputError("That cannot be done to a single option.")
        return None
