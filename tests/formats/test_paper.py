"""One small paper, printed in many ways, and damaged in many more."""

import json
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from generator.formats.reading import read_file
from ml.errors import InputError
from tests.formats.samples import content, questions, read_one

TEXT = (
    "Tom waited 40 minutes at the stop（车站）for the {}. He did not {} at 8:30, although it {} "
    "hard and he had only $42 and a {} coat."
)
OPTIONS = [
    ["bus", "cake", "song", "tree"],
    ["look up", "give up", "pick up", "set up"],
    ["sang", "slept", "walked", "rained"],
    ["loud", "sweet", "thin", "slow"],
]
RIGHT = (
    TEXT.format("[[bus]]", "[[give up]]", "[[rained]]", "[[thin]]"),
    *("cake|song|tree", "look up|pick up|set up", "sang|slept|walked", "loud|sweet|slow"),
)
BLANKS = [
    *("___{}___", "_{}_", "____{}__", "__ {} __", "({})____", "____({})", "{}._____", "{}_____"),
    *("({})", "（{}）", "({}) ……..", "({}) ..........", "＿＿{}＿＿", "[{}]", "___({})___"),
    *("\u3000{}\u3000", "   {}   ", "\xa0\xa0{}\xa0\xa0", "{}", "______", "\u3000\n{}  "),
]
ROWS = [
    "{n}. A. {0} B. {1} C. {2} D. {3}\n",
    "{n}．A．{0}\tB．{1}\tC．{2}\tD．{3}\n",
    "{n}．Ａ．{0}\u3000Ｂ．{1}\u3000Ｃ．{2}\u3000Ｄ．{3}\n",
    "{n}.A.{0}B.{1}C.{2}D.{3}\n",
    "{n}. A. {0} B. {1} C. {2} D. {3}",
    "{n}. A. {0} B. {1} C. {2} D. {3}\n\n",
    "( ){n}. A. {0} B. {1} C. {2} D. {3}  ",
    "（  ）{n}、A、{0}  B、{1}  C、{2}  D、{3}\n",
    "{n}.( ) A. {0}  B. {1}\n   C. {2}  D. {3}\n",
    "({n})A . {0} B . {1} C . {2} D . {3}\n",
    "（{n}）\nA. {0}\nB. {1}\nC. {2}\nD. {3}\n",
    "{n}. (A) {0} (B) {1} (C) {2} (D) {3}\n",
    "{n}. A) {0} B) {1} C) {2} D. {3}\n",
    "{n}) a) {0}  b) {1}  c) {2}  d) {3}\n",
    "{n}. a. {0}, b. {1}, c. {2}, d. {3}.\n",
    "{n} A {0} B {1} C {2} D {3}\n",
    "{n}\tA\t{0}\tB\t{1}\tC\t{2}\tD\t{3}\n",
    "{n}. A {0}  B .{1}  C.{2}  D, {3}\n",
    "{n}. [A] {0} [B] {1} [C] {2} [D] {3}\n",
    "{n}. A. {0}   C. {2}\n    B. {1}   D. {3}\n",
    "{n}. A.\n{0} B. {1} C. {2} D. \n{3}\n",
    "小题{n}:A．{0}B．{1}C．{2}D．{3}\n",
    "【小题{n}】A. {0} B. {1} C. {2} D. {3}\n",
    "____ {n}. A. {0} B. {1} C. {2} D. {3}\n",
    "{n}. А. {0} В. {1} С. {2} D. {3}\n",
]
EXPLANATIONS = "".join(
    f"【{number}题详解】\n考查词义辨析。句意：他等了40分钟。A. bus公共汽车；B. cake蛋糕；"
    f"C. song歌；D. tree树。根据下文\nHe did not give up at all and so on\n可知，故选{letter}。\n"
    for number, letter in zip(range(41, 45), "ABDC", strict=True)
)
KEYS = [
    "【答案】 41-44 ABDC",
    "【答案】41—42 AB  43—44 DC",
    "【参考答案】\n４１～４４ Ａ Ｂ Ｄ Ｃ",
    "答案：41~44：A、B、D、C",
    "41-44ABDC",
    "Key: 41–44 abdc",
    "Answers\n41 - 44 AB\nDC",
    "Answer key: 41. A 42. B 43. D 44. C",
    "Answers: 41 A, 42 B, 43 D, 44 C",
    "KEY\n41. A\n42. B\n43. D\n44. C",
    "41.A42.B43.D44.C",
    "Key: 41-a; 42-b; 43-d; 44-c",
    "【答案】（41）A（42）B（43）D（44）C",
    "小题41:A\n小题42:B\n小题43:D\n小题44:C",
    "41. (A)  42. (B)  43. (D)  44. (C)",
    "【答案】ABDC",
    "Answers:\nA, B, D, C",
    "题号\t41\t42\t43\t44\n答案\tA\tB\tD\tC",
    "Answers\n41. A bus\n42. B give up\n43. D rained\n44. C thin",
    "Answers\n41. A bus  42. B give up  43. D rained  44. C thin",
    "41．A 考查名词。\n42．B．考查短语。A．look up查找；B．give up放弃；C．pick up捡；D．set up建\n"
    "43．D 考查动词。44．C 考查形容词。",
    "41.【答案】A\n【解析】名词。\n42.【答案】B\n43. 答案：D 解析：动词。\n44. 答案 C",
    f"【答案】41. A  42. B  43. D  44. C\n【解析】\n【导语】本文是记叙文。\n{EXPLANATIONS}",
    f"【解析】\n{EXPLANATIONS}",
    "【答案】41-44 ABDC\n41. A. bus 车 B. cake 蛋糕 C. song 歌 D. tree 树\n"
    "42. A. look up 查 B. give up 放弃 C. pick up 捡 D. set up 建",
]
OPENINGS = [
    "阅读下面短文，从短文后各题所给的四个选项（ A、B、C和D）中，选出\n可以填入空白处的最佳选项 .\n",
    "第二节 完形填空（共4小题；每小题1.5分，满分6分）\n\n",
    "阅读下面短文，从41-44各题所给的A、B、C、D四个选项中选出最佳答案。",
    "阅读下面短文，从短文后各题所给的\nA、B、C、D四个选项中，选出最佳选项。\n",
    "第41至44題為題組\n",
    "Part 1\nFor questions 41-44, read the text below and decide which answer (A, B, C or D)\n"
    "best fits each gap.\n",
    "Name: ________  Class: _____\nDirections: Choose the best word.\n",
]


def paper(blank=BLANKS[0], row=ROWS[0], key=KEYS[0], opening="", first=41):
    passage = TEXT.format(*(blank.format(first + index) for index in range(4)))
    rows = "".join(row.format(*options, n=n) for n, options in enumerate(OPTIONS, first))
    return f"{opening}{passage}\n{rows}\n{key}\n"


def assert_right(text, warning=""):
    passage, warnings = read_one(text)
    assert (content(passage.draft), passage.keyless) == (RIGHT, ())
    assert warning in warnings if warning else not warnings


@pytest.mark.parametrize(
    "layout",
    [
        *({"blank": blank} for blank in BLANKS),
        *({"row": row} for row in ROWS),
        *({"key": key} for key in KEYS),
        *({"opening": opening} for opening in OPENINGS),
    ],
    ids=lambda layout: repr(*layout.values())[:30],
)
def test_every_layout_reads_alike(layout):
    assert_right(paper(**layout))


@settings(max_examples=200, phases=[Phase.generate])
@given(*map(st.sampled_from, (BLANKS, ROWS, KEYS, OPENINGS)))
def test_layouts_combine(blank, row, key, opening):
    assert_right(paper(blank, row, key, opening))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "gbk"])
@pytest.mark.parametrize("line_break", ["\r\n", "\r"])
def test_a_paper_saved_by_windows_reads_alike(encoding, line_break):
    assert_right(paper(opening=OPENINGS[0]).replace("\n", line_break).encode(encoding))


@pytest.mark.parametrize(
    ("printed", "damaged", "warning"),
    [
        ("C. song", "C song", ""),
        ("D. tree", "D tree", ""),
        ("42. A.", "42 A.", ""),
        ("and a ", "and\na\n", ""),
        ("42. A.", "42. a.", ""),
        ("B. cake", "B· cake", ""),
        ("B. cake", "[来源:学.科.网Z.X.X.K]B. cake", ""),
        ("hard and", "hard 第8页（共30页）and", ""),
        ("42. A.", "42. C.", "Line 3: The letters"),
        ("42. A.", "4 2. A.", ""),
        ("41. A.", "4l. A.", ""),
        ("___41___", "___4l___", ""),
        ("___42___", "___4 2___", ""),
        ("set up", "set\nup", ""),
        ("D. slow", "D. slow第二节", ""),
        ("43. A.", "第 3 页 共 12 页\n43. A.", ""),
        ("hard and", "hard\nPage 2 of 3\nand", ""),
        ("43. A.", "Springfield School\n43. A.", "Line 4: Not read: “Springfield School”"),
        ("C. song", "B. song", "Line 2: The letters"),
        ("B. cake", "A. cake", "Line 2: The letters"),
        ("D. tree", "C. tree", "Line 2: The letters"),
        ("B. cake", "8. cake", "Line 2: The letters"),
        ("C. song", "c. song", "Line 2: The letters"),
        ("D. tree", "Dtree", "Line 2: The letters"),
        ("cake C. song", "cakeC song", "Line 2: The letters"),
        (" C. song", "\tsong", "Line 2: The letters"),
        ("42. A.", "42.", "Line 3: The letters"),
        ("42. A.", "A.", "Line 3: This row's number"),
        ("41. A.", "A.", "Line 2: This row's number"),
        ("42. A.", "41. A.", "Line 3: This row's number"),
        ("42. A.", "43. A.", "Line 3: This row's number"),
        ("43. A.", "48. A.", "Line 4: This row's number"),
        ("44. A.", "4. A.", "Line 5: This row's number"),
        ("___42___", "______", "No blank is numbered 42"),
        ("___42___", "___24___", "No blank is numbered 42"),
        ("___42___", "___41___", "No blank is numbered 42"),
        ("___43___", "      ", "No blank is numbered 43"),
        ("___43___", "43", "Check that 43"),
        ("41-44 ABDC", "1-4 ABDC", "numbered differently"),
        ("ABDC", "ABDC\n42．C 考查短语。", "Question 42 has the key C here but B on line 7"),
    ],
)
def test_damage_is_mended_and_any_guess_is_reported(printed, damaged, warning):
    assert_right(paper().replace(printed, damaged, 1), warning)


@pytest.mark.parametrize(
    ("key", "keyless", "warning"),
    [
        ("", (0, 1, 2, 3), ""),
        ("【答案】41-42 AB", (2, 3), ""),
        ("【答案】41-44 ABD", (0, 1, 2, 3), "Line 7: The key “41-44 ABD” has 3 letters for 4"),
        ("【答案】ABDCA", (0, 1, 2, 3), "5 key letters match no"),
        ("【答案】41-44 ABEC", (2,), "is E, which it does not offer"),
        ("【答案】41-44 ABDC\n41. B 42. B", (0,), "Neither was used"),
    ],
)
def test_no_key_is_invented(key, keyless, warning):
    passage, warnings = read_one(paper(key=key))
    assert passage.keyless == keyless
    assert warning in warnings
    with pytest.raises(InputError, match="gives no key for question"):
        read_file(paper(key=key).encode(), "a.txt")


@pytest.mark.parametrize(
    ("printed", "damaged", "warning"),
    [
        ("___43___", "", "Line 4: Question 43 was left out: its blank was not found"),
        ("B. slept ", "", "Line 4: An option or its letter is missing"),
        (
            "43. A. sang B. slept C. walked D. rained",
            "43. ???",
            "No options were found for question 43",
        ),
    ],
)
def test_a_question_that_cannot_be_read_is_named_and_the_rest_is_kept(printed, damaged, warning):
    passage, warnings = read_one(paper().replace(printed, damaged))
    assert [key for key, _ in questions(passage.draft)] == ["bus", "give up", "thin"]
    assert warning in warnings


@pytest.mark.parametrize("renumbered", [r"\1. A.", "A."])
def test_rows_that_lost_their_numbers_are_matched_in_order(renumbered):
    text = re.sub(r"4(\d)\. A\.", renumbered, paper(blank="   {}   "))
    assert_right(text, "Line 1: The blanks count from 41, but the options from 1.")


def test_a_word_split_by_a_pdf_is_reported():
    assert read_one(paper().replace("walked", "walke d"))[1].startswith("Line 4: “walke d” may be")


def test_a_real_number_beside_a_bare_blank():
    rows = "1. A. cats B. dogs\n2. A. ran B. sat\n3. A. home B. away\nKey: 1-3 ABA"
    passage, warnings = read_one(
        f"She had 1 old car and two   1   that   2   2 days at   3  .\n{rows}"
    )
    assert (
        content(passage.draft)[0]
        == "She had 1 old car and two [[cats]] that [[sat]] 2 days at [[home]]."
    )
    assert not warnings
    _, warnings = read_one(f"She had 1 old car and two 1 that 2 at 3 .\n{rows}")
    assert "Line 1: 1 occurs twice" in warnings


def test_a_worksheet_with_mixed_layouts():
    passage, warnings = read_one(
        "Tom waited 40 minutes at the stop（车站）for the\u300041\u3000. He did not __42__.\n"
        "( )41．A．bus\tB．cake\tC．song\n42. A. look upB. give upC. pick up\n【答案】41-42 AB"
    )
    assert content(passage.draft) == (
        "Tom waited 40 minutes at the stop（车站）for the [[bus]]. He did not [[give up]].",
        *("cake|song", "look up|pick up"),
    )
    assert (passage.numbers, warnings) == ((41, 42), "")


def test_a_worked_example_is_not_scored():
    passage, warnings = read_one(
        "Example:\n0 A branch B set C bush D line\n\nFamily trees\n\n"
        "It is a (0) …….. of history. It (1) …….. families and (2) …….. time.\n\n"
        "1 A concerns B worries C minds D cares\n2 A does B takes C makes D has\nKey: 1 A 2 B"
    )
    assert passage.draft.title == "Family trees"
    assert [key for key, _ in questions(passage.draft)] == ["concerns", "takes"]
    assert warnings.startswith("Line 2: The worked example (0) is not scored")


def test_paired_blanks_are_linked():
    passage, warnings = read_one(
        "It was __1__ far __1__ walk, so we took __2__ bus and __3__ sang ____ slept.\n"
        "1. (A) too; to (B) so; that\n2. (A) 不填 (B) the\n3. (A) both…or (B) neither…nor\n1-3 ABB"
    )
    assert content(passage.draft) == (
        "It was [[1:too]] far [[1:to]] walk, so we took [[the]] bus and [[2:neither]] sang "
        "[[2:nor]] slept.",
        *("so; that", "/", "both; or"),
    )
    assert not warnings


@pytest.mark.parametrize(
    "text",
    [
        "101. The shop ------- at six.\n(A) close\n(B) closes\n(C) closing\n\n"
        "102. A man left ------- coat\nin the hall.\n(A) his\n(B) him\n(C) he\n\n101. B 102. A",
        "1. The shop ____ at six. A) close B) closes C) closing\n"
        "2. A man left ........ coat in the hall. A) his B) him C) he\nKey: 1-2 BA",
        "( ) 1. The shop ___ at six.\nA. close B. closes C. closing\n"
        "【答案】B\n【解析】考查时态。\n"
        "( ) 2. A man left ___ coat in the hall.\nA. his B. him C. he\n【答案】A",
        "The shop ___ at six.\nA. close\nB. closes\nC. closing\nANSWER: B\n\n"
        "A man left ___ coat in the hall.\nA. his\nB. him\nC. he\nANSWER: A",
    ],
)
def test_separate_sentences_become_one_passage(text):
    passage, warnings = read_one(text)
    assert content(passage.draft) == (
        "The shop [[closes]] at six.\n\nA man left [[his]] coat in the hall.",
        *("close|closing", "him|he"),
    )
    assert not warnings


@pytest.mark.parametrize("keys", [("Key: 1-4 ABDC", "Key: 1-4 BBBB"), ("", "1-4 ABDC\n1-4 BBBB")])
def test_passages_that_both_count_from_one_get_their_own_keys(keys):
    text = paper(key=keys[0], first=1) + paper(key=keys[1], first=1, opening="Passage 2\n")
    first, second = read_file(text.encode(), "a.txt").passages
    assert content(first.draft) == RIGHT
    assert [key for key, _ in questions(second.draft)] == [options[1] for options in OPTIONS]


def test_a_number_that_ends_a_sentence_numbers_no_row():
    passage, _ = read_one("1. Come ___ May 5.\nA. on B. in\n2. Ask ___ .\nA.meB.IC.my\n1-2 AA")
    assert content(passage.draft) == ("Come [[on]] May 5.\n\nAsk [[me]].", "in", "I|my")


def test_other_sections_of_an_exam_are_named_and_left_out():
    text = "Bees dance to talk.\n1. Why do bees dance?\nA. To talk. B. To eat. C. To rest.\n"
    assert_right(text + paper(opening=OPENINGS[0]), "Line 2: Question 1 left out")


def test_options_without_a_passage_are_refused():
    with pytest.raises(InputError, match=r"Line 1: Questions 41–44 left out\. No passage"):
        read_one(paper().partition("\n")[2])


@pytest.mark.parametrize(
    "prose",
    [
        "In 1938 A. J. Smith met B. F. Skinner and C. S. Lewis at a party in the city.",
        "Answers are hard to find.\nThe war of 11-12 AD was long, and 3 A levels are enough.",
        "A man came in.\nB is the second letter.\n1. Wash your hands.\n2. A cook must be clean.",
    ],
)
def test_prose_is_not_taken_for_a_paper(prose):
    passage, _ = read_one(prose)
    assert content(passage.draft) == (prose,)


@pytest.mark.shared
def test_the_gaokao_papers(shared_data):
    """Against the published parse where there is one, and else against a search of the paper."""
    folder = shared_data / "gaokao"
    records = map(json.loads, (folder / "cloze.jsonl").read_text("utf-8").splitlines())
    published = {int(record["id"].rpartition("-")[2]): record for record in records}
    paths = sorted((folder / "papers").glob("*.txt"))
    assert len(paths) == 15
    for path in paths:
        passage, _ = read_one(path.read_bytes())
        body, _, key_line = path.read_text("utf-8").partition("【答案】")
        squeezed, found = re.sub(r"[\s.．_]", "", body), questions(passage.draft)
        letters = re.findall("[A-D]", key_line)
        assert len(found) == len(letters) == 20
        for index, (letter, blank) in enumerate(zip(letters, passage.draft.blanks, strict=True)):
            options = [distractor.text for distractor in blank.distractors]
            options.insert("ABCD".index(letter), found[index][0])
            row = "{}A{}B{}C{}D{}".format(passage.number(index), *options).replace(" ", "")
            assert re.search(rf"{re.escape(row)}(\d|$)", squeezed), path.name
            if record := published.get(int(path.name[:2])):
                assert options == record["options"][index]
        numbered = {b.spans[0]: str(passage.number(n)) for n, b in enumerate(passage.draft.blanks)}
        text = re.sub(r"[\s.．_]", "", passage.draft.cloze.replaced(numbered))
        assert re.search(rf"[。黑]\[?{re.escape(text)}{passage.number(0)}A", squeezed), path.name
