import pytest


@pytest.fixture
def bring_in(game, tmp_path):
    def run(content, name="roster.csv", system="trinity", lines="", options="", refused=False):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        fight = game(system, lines)
        fight.report = (fight.refused if refused else fight.play)(f'import "{path}" {options}')
        return fight

    return run
