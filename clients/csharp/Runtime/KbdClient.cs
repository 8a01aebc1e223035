#nullable disable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Kbd
{
    /// <summary>Calls kbd, on a server or inside the game. It is safe for concurrent use. A call that fails throws a <see cref="KbdException"/>.</summary>
    public sealed class KbdClient : IDisposable
    {
        readonly IKbdTransport transport;

        /// <summary>
        /// How long to go on repeating a call while the server is busy or out of reach. Every
        /// attempt has the same idempotency key, so a step is applied once.
        /// </summary>
        public TimeSpan RetryFor { get; set; } = TimeSpan.FromSeconds(15);

        /// <param name="url">Where the server is, such as http://127.0.0.1:7420.</param>
        /// <param name="key">The bearer key, if the server asks for one.</param>
        /// <param name="handler">For a proxy or a certificate of your own. The client disposes of it.</param>
        public KbdClient(string url, string key = null, HttpMessageHandler handler = null) : this(new HttpTransport(url, key, handler)) { }

        /// <summary>Makes a client with a transport of your own, and disposes of that in the end.</summary>
        public KbdClient(IKbdTransport transport) => this.transport = transport;

        /// <summary>Makes a client of the native library, which runs baked worlds on the caller's thread. Its tasks are complete when they are returned.</summary>
        public static KbdClient InProcess() => new KbdClient(new LibraryTransport());

        /// <summary>Ends the calls in flight or, with the library, its worlds.</summary>
        public void Dispose() => transport.Dispose();

        /// <summary>Starts a world, in place of any with that id, and takes hold of it for the frame loop.</summary>
        public async Task<KbdWorld> StartWorldAsync(string world, string file, ulong seed = 0, CancellationToken cancel = default) =>
            new KbdWorld(this, await PutWorldAsync(world, file, seed, cancel).ConfigureAwait(false));

        /// <summary>Takes hold of a world that is there, such as one that has been restored.</summary>
        public async Task<KbdWorld> OpenWorldAsync(string world, CancellationToken cancel = default) =>
            new KbdWorld(this, await GetWorldAsync(world, cancel).ConfigureAwait(false));

        /// <summary>Judges assets by their names. The answer is a list in their order. It needs a server.</summary>
        public async Task<Json> SuggestAsync(IEnumerable<string> names, CancellationToken cancel = default) =>
            (await CallAsync("POST", "/v1/suggestions", new Json { ["names"] = Json.ListOf(names.Select(name => (Json)name)) }, cancel).ConfigureAwait(false))["results"];

        /// <summary>Starts a world from the text of a world file, in place of any with that id.</summary>
        public Task<Json> PutWorldAsync(string world, string file, ulong seed = 0, CancellationToken cancel = default) =>
            UploadAsync(PathOf(world) + "?seed=" + seed.ToString(CultureInfo.InvariantCulture), Encoding.UTF8.GetBytes(file), cancel);

        /// <summary>Puts a newer world file's rules into a live world, which keeps its state.</summary>
        /// <remarks>A rename is as attributes:health:life. Without allowLoss, rules that would lose state are refused.</remarks>
        public Task<Json> PutLibraryAsync(string world, string file, CancellationToken cancel = default, IEnumerable<string> renames = null, bool allowLoss = false)
        {
            var query = (allowLoss ? "?allow_loss=true" : "?allow_loss=false") + string.Concat((renames ?? new string[0]).Select(rename => "&rename=" + Uri.EscapeDataString(rename)));
            return UploadAsync(PathOf(world) + "/library" + query, Encoding.UTF8.GetBytes(file), cancel);
        }

        /// <summary>Gives a world's tick and cursor.</summary>
        public Task<Json> GetWorldAsync(string world, CancellationToken cancel = default) => CallAsync("GET", PathOf(world), null, cancel);

        /// <summary>Ends a world.</summary>
        public Task DeleteWorldAsync(string world, CancellationToken cancel = default) => CallAsync("DELETE", PathOf(world), null, cancel);

        /// <summary>Sends commands and lets time pass. The answer has tick, results, events and cursor. With afterTick, a world at another tick refuses.</summary>
        public Task<Json> StepAsync(string world, double seconds, IEnumerable<Json> commands = null, string idempotencyKey = null, CancellationToken cancel = default, long? afterTick = null)
        {
            var step = new Json { ["seconds"] = seconds, ["commands"] = Json.ListOf(commands ?? new Json[0]) };
            if (afterTick != null) step["after_tick"] = (double)afterTick;
            return CallAsync("POST", PathOf(world) + "/step", step, cancel, idempotencyKey);
        }

        /// <summary>Reads events after a cursor, and waits up to so many seconds for the first. The answer has events, cursor and more. It needs a server.</summary>
        public Task<Json> EventsAsync(string world, string after = "", double wait = 0, CancellationToken cancel = default) =>
            CallAsync("GET", PathOf(world) + "/events?after=" + Uri.EscapeDataString(after) + "&wait=" + (Json)wait, null, cancel);

        /// <summary>Plans for a goal's name or a condition, without changing the world.</summary>
        public Task<Json> PlanAsync(string world, string actor, string goal, CancellationToken cancel = default) =>
            CallAsync("POST", PathOf(world) + "/plans", new Json { ["actor"] = actor, ["goal"] = goal }, cancel);

        /// <summary>Looks at one instance.</summary>
        public Task<Json> InstanceAsync(string world, string id, CancellationToken cancel = default) =>
            CallAsync("GET", PathOf(world) + "/instances/" + Uri.EscapeDataString(id), null, cancel);

        /// <summary>Asks many questions about instances and actions at once. The answer is a list in their order.</summary>
        public async Task<Json> AskAsync(string world, IEnumerable<Json> questions, CancellationToken cancel = default) =>
            (await CallAsync("POST", PathOf(world) + "/questions", new Json { ["questions"] = Json.ListOf(questions) }, cancel).ConfigureAwait(false))["answers"];

        /// <summary>Saves a whole world. In a frame loop, use <see cref="KbdWorld.SaveAsync"/>.</summary>
        public Task<byte[]> SaveAsync(string world, CancellationToken cancel = default) => SendAsync("GET", PathOf(world) + "/save", null, cancel, null);

        /// <summary>Takes up a saved world, in place of any with that id. In a frame loop, use <see cref="KbdWorld.RestoreAsync"/>.</summary>
        public Task<Json> RestoreAsync(string world, byte[] save, CancellationToken cancel = default) => UploadAsync(PathOf(world) + "/save", save, cancel);

        /// <summary>The path of a world's routes, for <see cref="CallAsync"/>.</summary>
        public static string PathOf(string world) => "/v1/worlds/" + Uri.EscapeDataString(world);

        /// <summary>Calls any route that speaks JSON. The path is escaped already.</summary>
        public async Task<Json> CallAsync(string method, string path, Json body = null, CancellationToken cancel = default, string idempotencyKey = null) =>
            Read(await SendAsync(method, path, body == null ? null : Encoding.UTF8.GetBytes(body.ToString()), cancel, idempotencyKey).ConfigureAwait(false));

        async Task<Json> UploadAsync(string path, byte[] body, CancellationToken cancel) =>
            Read(await SendAsync("PUT", path, body, cancel, null).ConfigureAwait(false));

        static Json Read(byte[] answer)
        {
            try { return answer.Length == 0 ? Json.Null : Json.Parse(Encoding.UTF8.GetString(answer)); }
            catch (FormatException e) { throw new KbdException(0, "unreadable", "the answer isn't kbd's: " + e.Message, null, e); }
        }

        async Task<byte[]> SendAsync(string method, string path, byte[] body, CancellationToken cancel, string idempotencyKey)
        {
            idempotencyKey ??= Guid.NewGuid().ToString("N");
            Stopwatch failing = null;
            for (var pause = 20; ; pause = Math.Min(2 * pause, 1000))
            {
                try { return await transport.SendAsync(method, path, body, idempotencyKey, cancel).ConfigureAwait(false); }
                catch (KbdException e)
                {
                    e.WasRepeated = failing != null;
                    if (!e.IsTransient || (failing ??= Stopwatch.StartNew()).Elapsed >= RetryFor) throw;
                }
                // Chance keeps clients from coming back together.
                await Task.Delay(pause / 2 + Guid.NewGuid().ToByteArray()[0] * pause / 512, cancel).ConfigureAwait(false);
            }
        }
    }
}
