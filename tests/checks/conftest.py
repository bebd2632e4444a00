import pytest


@pytest.fixture
def assert_fires_only_on_the_fault(found):
    """Given a check, its severity, words of its message, where it fires and where it must not."""

    def verify(check, severity, words, faulty, sound):
        (group,) = found(faulty, check)
        assert group.severity == severity
        assert words in group.finding.message
        assert group.finding.fix
        assert group.finding.evidence[0].source.path in faulty
        assert found(sound, check) == []

    return verify
