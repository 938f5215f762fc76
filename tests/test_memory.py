import gc

from xgis_py.memory import no_collections


def test_what_an_import_makes_is_old_but_can_still_be_collected():
    gc.unfreeze()
    with no_collections():
        made = [[]]
    assert gc.isenabled()
    assert any(it is made for it in gc.get_objects(2))


def test_what_the_application_froze_stays_frozen():
    frozen = [[]]
    gc.freeze()
    try:
        with no_collections():
            pass
        assert not any(it is frozen for it in gc.get_objects())
    finally:
        gc.unfreeze()
