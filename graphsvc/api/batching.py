"""Lets the requests that are waiting in one worker share a call to a service."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from graphsvc.domain.errors import GraphsvcError

Question = TypeVar("Question")
Answer = TypeVar("Answer")
MAX_BATCH = 128


class Lane:
    """A thread that runs one batch at a time. Batchers that share one fall into step, so batches grow."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.thread = ThreadPoolExecutor(1, "lane")


class Batcher(Generic[Question, Answer]):
    """A question only ever joins a call that has not started, so no answer is older than its question.

    `answer_all` returns an answer, or an exception to raise, for each question. Where `is_quick` says that it
    will only compute, and briefly, it runs on the event loop: a thread would just fight the loop for the GIL.
    """

    def __init__(
        self,
        answer_all: Callable[[list[Question]], Sequence[Answer | Exception]],
        lane: Lane,
        is_quick: Callable[[list[Question]], bool] = lambda _: False,
    ) -> None:
        self._answer_all, self._lane, self._is_quick = answer_all, lane, is_quick
        self._waiting: list[tuple[Question, asyncio.Future[Answer]]] = []
        self._calls: set[asyncio.Task[None]] = set()  # the loop holds tasks only weakly

    def ask(self, question: Question) -> asyncio.Future[Answer]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            self._schedule(loop)
        future = loop.create_future()
        self._waiting.append((question, future))
        return future

    def _schedule(self, loop: asyncio.AbstractEventLoop) -> None:
        call = loop.create_task(self._call(loop))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)

    async def _call(self, loop: asyncio.AbstractEventLoop) -> None:
        async with self._lane.turn:
            wanted = [entry for entry in self._waiting if not entry[1].cancelled()]
            batch, self._waiting = wanted[:MAX_BATCH], wanted[MAX_BATCH:]
            if self._waiting:
                self._schedule(loop)
            if not batch:
                return
            questions = [question for question, _ in batch]
            if self._is_quick(questions):
                answers = self._answers(questions)
            else:
                answers = await loop.run_in_executor(self._lane.thread, self._answers, questions)
            for (_, future), answer in zip(batch, answers, strict=True):
                if future.cancelled():
                    continue
                if isinstance(answer, Exception):
                    future.set_exception(answer)
                else:
                    future.set_result(answer)

    def _answers(self, questions: list[Question]) -> Sequence[Answer | Exception]:
        try:
            return self._answer_all(questions)
        except Exception as error:
            if len(questions) == 1 or isinstance(error, GraphsvcError):
                return [error] * len(questions)
            # One odd question must not fail the strangers that it travelled with.
            return [self._answers([question])[0] for question in questions]
