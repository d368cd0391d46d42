from benchmarks import addresses
from config.request_sizes import FILE_LIMITS


def test_an_oversized_upload_is_refused_unread(admin, client_of):
    def declare(path, megabytes):
        return client_of(admin).post(path, {}, CONTENT_LENGTH=str(megabytes * 10**6))

    answer = declare(f"/api/studies/{admin.study_id}/uploads/", 60)
    assert (answer.status_code, answer.json()["detail"]) == (
        413,
        "This upload is over the limit of 50 MB.",
    )
    assert "limit of 5 MB" in declare("/sign-in/", 6).text
    assert FILE_LIMITS.keys() <= dict(addresses.routes()).keys()
