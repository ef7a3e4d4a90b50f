import gc
import threading
import weakref

from qtpy.QtCore import QObject

from tannery.ui.collecting import collecting_here


def test_cycles_are_freed_on_the_main_thread_however_busy_another_is(qtbot):
    freed_in, made = [], []
    with collecting_here():
        garbage = QObject()
        garbage.itself = garbage
        weakref.finalize(garbage, lambda: freed_in.append(threading.current_thread()))
        del garbage
        worker = threading.Thread(target=lambda: made.extend([] for _ in range(30_000)))
        worker.start()
        worker.join()
        qtbot.waitUntil(lambda: bool(freed_in))
    assert freed_in == [threading.main_thread()] and gc.isenabled()
