import pytest

from grading.author.data import AuthorError, Dataset


@pytest.mark.parametrize("name", ["flats.csv", "flats.CSV.secret"])
def test_a_dataset_named_with_its_ending_is_told_to_leave_it_off(name):
    with pytest.raises(AuthorError, match='without its ending: "flats"'):
        Dataset(name)
