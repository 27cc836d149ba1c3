"""Students join within a minute, answer every ten seconds, and all submit at one moment.

Their teacher watches the live view throughout.
"""

import json
import re
import time
from pathlib import Path
from urllib.parse import urljoin

import gevent
from locust import FastHttpUser, events, task
from locust.clients import HttpSession

from tests.site.clients import Student, Teacher

ANSWER_SECONDS = 10
finished = {}


@events.init_command_line_parser.add_listener
def add_options(parser):
    parser.add_argument("--code")
    parser.add_argument("--teacher")
    parser.add_argument("--exam-seconds", type=int)


@events.test_start.add_listener
def set_the_bell(environment):
    Candidate.bell = time.monotonic() + environment.parsed_options.exam_seconds


@events.test_start.add_listener
def seat_the_teacher(environment):
    session = HttpSession(environment.host, environment.events.request, user=None)
    teacher = Teacher(environment.host, session).log_in(environment.parsed_options.teacher)

    def watch():
        while True:
            page = teacher.get("/exams/1/")
            gevent.sleep(int(re.search(r'hx-trigger="every (\d+)s"', page.text)[1]))

    gevent.spawn(watch)


@events.quitting.add_listener
def keep_acknowledged_answers(environment):
    Path("acknowledged.json").write_text(json.dumps(finished))


def fetch_static_files(student):
    """Each file once, with the modules that scripts import, as a browser with no cache does."""
    paths = list(dict.fromkeys(re.findall(r'"(/static/[^"]+)"', student.page.text)))
    for path in paths:
        source = student.get(path).content.decode()
        imported = re.findall(r'^import .*"(\./[^"]+)"', source, re.MULTILINE)
        paths += {urljoin(path, name) for name in imported} - set(paths)


class FastStudent(Student):
    """On Locust's lighter client, which leaves more of this machine's processor to the server."""

    def get(self, path):
        return self.session.get(path)

    def post(self, path, **body):
        return self.session.post(path, **body)


class Candidate(FastHttpUser):
    network_timeout = 120

    @task
    def sit(self):
        student = FastStudent(self.host, self.client).join(self.environment.parsed_options.code)
        with self.client.rename_request("static files"):
            fetch_static_files(student)
        due = time.monotonic()
        while (due := due + ANSWER_SECONDS) < self.bell:
            gevent.sleep(max(0, due - time.monotonic()))
            student.answer()
            if student.revision % 2 == 0:  # as the page does, every twenty seconds
                with self.client.rename_request("clock"):
                    student.save([])
        gevent.sleep(max(0, self.bell - time.monotonic()))
        assert student.submit()
        finished[student.token] = student.acknowledged
        if len(finished) == self.environment.parsed_options.num_users:
            gevent.spawn(self.environment.runner.quit)
        gevent.sleep(3600)
