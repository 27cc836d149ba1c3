from django.forms.renderers import TemplatesSetting


class FieldBlocks(TemplatesSetting):
    """Makes ``{{ form }}`` and ``{{ form.name.as_field_group }}`` give ``.field`` blocks."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
