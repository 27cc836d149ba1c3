import pytest
from django.urls import reverse

from cloze_site.accounts.throttle import BROWSER_LIMIT
from exams.class_lists import Listed
from exams.models import Attempt, Student
from exams.students import add_class_list
from exams.timing import close_now
from tests.exams.factories import KEYS, make_exam
from tests.exams.pages import Visitor, enter_code, join, manage, send_choices

WRONG_CODE = "BBB-BBB"


@pytest.fixture
def exam(teacher):
    return make_exam(teacher, code="BCD234")


@pytest.mark.parametrize("typed", ["BCD-234", " bcd 234 ", "ＢＣＤ２３４"])
def test_a_code_is_found_however_it_is_typed(exam, typed):
    assert enter_code(typed).address == exam.join_path


@pytest.mark.parametrize(("typed", "words"), [("BCD", "has 6 letters"), (WRONG_CODE, "not found")])
def test_a_wrong_code_is_explained_and_kept(exam, typed, words):
    student = enter_code(typed)
    assert words in student.text()
    assert student.value("code") == typed


def test_a_guesser_is_stopped_and_the_neighbours_are_not(exam):
    guesser = Visitor()
    for _ in range(BROWSER_LIMIT):
        assert enter_code(WRONG_CODE, guesser).response.status_code == 200
    assert enter_code(exam.code, guesser).response.status_code == 429
    assert enter_code(exam.code).address == exam.join_path


def test_300_students_who_each_mistype_get_in_from_one_address(exam, client):
    def post(code):
        return client.post(reverse("exams:join"), {"code": code})

    for student in range(300):
        client.cookies["csrftoken"] = f"{student:032}"
        assert post(WRONG_CODE).status_code == 200
        assert post(exam.code).url == exam.join_path


def test_namesakes_stay_apart(exam):
    join(exam, "Ana Lee").answer("Submit", *KEYS)
    assert join(exam, "ana  lee").text("progress") == "0 of 3 answered"
    register = manage(exam).text("live")
    assert "Ana Lee (1) Submitted" in register
    assert "ana lee (2) Answering" in register


def test_a_form_sent_twice_makes_one_student(exam, client):
    form = {"nonce": Visitor().open(exam.join_path).value("nonce"), "name": "Ana"}
    for _ in range(2):
        client.cookies.clear()
        client.post(exam.join_path, form)
    assert (Student.objects.count(), Attempt.objects.count()) == (1, 1)


@pytest.mark.parametrize(("name", "words"), [(" \u200b", "Type your name"), ("a" * 101, "100")])
def test_an_unusable_name_is_explained(exam, name, words):
    assert words in join(exam, name).text()
    assert not Student.objects.exists()


def test_a_return_code_resumes_on_another_device_and_reviews_later(exam):
    code = join(exam).answer("Save", "swam").text("return-code")
    assert enter_code(code).answer("Submit", None, "bread", "home").text("mark") == "2 / 3"
    close_now(exam)
    assert "swam✗walked" in enter_code(code.lower()).text()


def test_signing_out_leaves_nothing_for_the_next_person(exam):
    device = join(exam).answer("Submit", *KEYS)
    result = device.address
    device.press("Sign out of this device")
    assert device.open(result).address == exam.join_path
    assert "Ana" not in device.text()


def test_a_new_return_code_signs_every_device_out(exam):
    student = join(exam).answer("Save", "walked")
    code, token = student.text("return-code"), student.value("token")
    manage(exam).follow("Ana").press("Issue a new code")
    assert "not found" in enter_code(code).text()
    assert send_choices(token, (2, 0, 1)).status_code == 404
    assert "no longer here" in student.press("Save").text()
    assert enter_code(Student.objects.get().return_code).text("progress") == "1 of 3 answered"


def test_nobody_joins_a_closed_exam(exam):
    student = Visitor().open(exam.join_path)
    close_now(exam)
    assert "has closed" in student.press("Start", name="Ana").text()
    assert not Student.objects.exists()


def test_a_listed_name_can_be_taken_once(exam):
    add_class_list(exam, [Listed("Ana", "007"), Listed("Ana", "008")])
    first, second = Visitor().open(exam.join_path), Visitor().open(exam.join_path)
    assert first.page.xpath("//option/text()") == ["Choose…", "Ana (007)", "Ana (008)"]
    assert not first.page.xpath("//input[@name='name']")
    ana = exam.students.get(school_id="007").pk
    first.press("Start", listed=ana).answer("Save", "walked")
    assert "already joined under that name" in second.press("Start", listed=ana).text()
    assert second.page.xpath("//option/text()") == ["Choose…", "Ana (008)"]


def test_a_handed_out_code_takes_the_listed_name(exam):
    add_class_list(exam, [Listed("Ana")])
    code = manage(exam, "return_codes").page.find_class("code")[0].text
    assert enter_code(code).press("Start").text("progress") == "0 of 3 answered"
    assert "Ana" not in Visitor().open(exam.join_path).text()


def test_the_teacher_can_let_others_in_beside_the_list(exam):
    add_class_list(exam, [Listed("Ana")])
    manage(exam, "class_list").press("Let others join too")
    assert join(exam, "Ben").text("progress") == "0 of 3 answered"
