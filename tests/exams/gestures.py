"""What people do on a Playwright page."""

PHONE = {"viewport": {"width": 320, "height": 640}}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def answer(page, *texts):
    for number, text in enumerate(texts, 1):
        if text:
            page.get_by_label(f"Question {number}", exact=True).select_option(label=text)
