"""Students join within a minute, answer every ten seconds, and all submit at one moment."""

import json
import re
import time
from pathlib import Path

import gevent
from locust import HttpUser, events, task

from tests.site.clients import Student

ANSWER_SECONDS = 10
finished = {}


@events.init_command_line_parser.add_listener
def add_options(parser):
    parser.add_argument("--code")
    parser.add_argument("--exam-seconds", type=int)


@events.test_start.add_listener
def set_the_bell(environment):
    Candidate.bell = time.monotonic() + environment.parsed_options.exam_seconds


@events.quitting.add_listener
def keep_acknowledged_answers(environment):
    Path("acknowledged.json").write_text(json.dumps(finished))


class Candidate(HttpUser):
    @task
    def sit(self):
        student = Student(self.host, self.client).join(self.environment.parsed_options.code)
        with self.client.rename_request("static files"):
            for path in re.findall(r'"(/static/[^"]+)"', student.page.text):
                student.get(path)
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
