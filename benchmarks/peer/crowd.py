"""The same channels and the same history for both products, written through their own APIs."""

from random import Random

from benchmarks import http
from benchmarks.data.prose import Prose
from benchmarks.peer.api import Api, Channel, Crowd, User
from benchmarks.peer.load import drive
from benchmarks.process import Server

# The first 200 talk in channels, and the others only wait.
TALKERS = 200
HANDLES = [f"member{number}" for number in range(TALKERS + 1_000)]
CHANNELS = 32
MEMBERS_EACH = 10
MESSAGES_EACH = 100


async def gather(server: Server, api: Api, users: list[User]) -> Crowd:
    random = Random(0)
    prose = Prose(random)
    channels = []
    async with http.connect(server.port) as connection:
        for number in range(CHANNELS):
            founder, *others = members = random.sample(users[:TALKERS], MEMBERS_EACH)
            channel_id = await api.create_channel(founder, f"channel-{number}").over(connection)
            await drive(server, [(None, api.join(user, channel_id)) for user in others])
            channels.append(Channel(id=channel_id, members=members))
        dm = Channel(id=await api.open_dm(users[0], users[1]).over(connection), members=users[:2])
        if acceptance := api.accept_dm(users[1], dm.id):
            await acceptance.over(connection)
    # One message for each channel at a time, so that their order within it is known.
    for _ in range(MESSAGES_EACH):
        posts = [(channel, prose.message()) for channel in channels]
        sends = [
            ((channel, body), api.send(random.choice(channel.members), channel.id, body)) for channel, body in posts
        ]
        for (channel, body), message_id in (await drive(server, sends)).results:
            channel.messages[message_id] = body
    return Crowd(users=users, channels=channels, dm=dm)
