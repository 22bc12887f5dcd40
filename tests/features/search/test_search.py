def found(client, query, **filters):
    return [hit["snippet"] for hit in client.every("search", "results", query=query, **filters)]


def test_only_the_current_text_is_found(world):
    message = world.anna.say("#general", "first draft")
    assert found(world.anna, "draft first") == ["first draft"]
    world.anna.chat_edit_message(message_id=message, body="second draft")
    assert found(world.anna, "first") == []
    assert found(world.anna, "draft", channel_id="#general", user_id="anna") == ["second draft"]
    world.anna.chat_delete_message(message_id=message)
    assert found(world.anna, "draft") == []
