// A client for kbd, in one file: copy it into your project. It needs C# 9 and .NET Standard 2.0 or
// later, and uses no package and no reflection. docs/clients.md is its manual. MIT licence.
#nullable disable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Kbd
{
    /// <summary>Calls a kbd server. It is safe for concurrent use. A call that fails throws a <see cref="KbdException"/>.</summary>
    public sealed class KbdClient : IDisposable
    {
        readonly HttpClient http;
        readonly string url, key;

        /// <summary>
        /// How long to go on repeating a call while the server is busy or out of reach. Every
        /// attempt has the same idempotency key, so a step is applied once.
        /// </summary>
        public TimeSpan RetryFor { get; set; } = TimeSpan.FromSeconds(15);

        /// <param name="url">Where the server is, such as http://127.0.0.1:7420.</param>
        /// <param name="key">The bearer key, if the server asks for one.</param>
        /// <param name="handler">For a proxy or a certificate of your own. The client disposes of it.</param>
        public KbdClient(string url, string key = null, HttpMessageHandler handler = null)
        {
            this.url = url.TrimEnd('/');
            this.key = key;
            http = new HttpClient(handler ?? new HttpClientHandler { UseProxy = !new Uri(url).IsLoopback });
            http.DefaultRequestHeaders.ExpectContinue = false;
        }

        /// <summary>Ends the calls in flight.</summary>
        public void Dispose() => http.Dispose();

        /// <summary>Judges assets by their names. The answer is a list in their order.</summary>
        public async Task<Json> SuggestAsync(IEnumerable<string> names, CancellationToken cancel = default) =>
            (await CallAsync("POST", "/v1/suggestions", new Json { ["names"] = Json.ListOf(names.Select(name => (Json)name)) }, cancel).ConfigureAwait(false))["results"];

        /// <summary>Starts a world from the text of a world file, in place of any with that id.</summary>
        public Task<Json> PutWorldAsync(string world, string file, ulong seed = 0, CancellationToken cancel = default) =>
            UploadAsync(PathOf(world) + "?seed=" + seed.ToString(CultureInfo.InvariantCulture), Encoding.UTF8.GetBytes(file), cancel);

        /// <summary>Puts a newer world file's rules into a live world, which keeps its state.</summary>
        public Task<Json> PutLibraryAsync(string world, string file, CancellationToken cancel = default) =>
            UploadAsync(PathOf(world) + "/library", Encoding.UTF8.GetBytes(file), cancel);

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

        /// <summary>Reads events after a cursor, and waits up to so many seconds for the first. The answer has events, cursor and more.</summary>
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

        /// <summary>Saves a whole world. Write the bytes into the game's save file.</summary>
        public Task<byte[]> SaveAsync(string world, CancellationToken cancel = default) => SendAsync("GET", PathOf(world) + "/save", null, cancel, null);

        /// <summary>Takes up a saved world, in place of any with that id.</summary>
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
                try { return await AttemptAsync(method, path, body, cancel, idempotencyKey).ConfigureAwait(false); }
                catch (KbdException e)
                {
                    e.WasRepeated = failing != null;
                    if (!e.IsTransient || (failing ??= Stopwatch.StartNew()).Elapsed >= RetryFor) throw;
                }
                // Chance keeps clients from coming back together.
                await Task.Delay(pause / 2 + Guid.NewGuid().ToByteArray()[0] * pause / 512, cancel).ConfigureAwait(false);
            }
        }

        async Task<byte[]> AttemptAsync(string method, string path, byte[] body, CancellationToken cancel, string idempotencyKey)
        {
            using var request = new HttpRequestMessage(new HttpMethod(method), url + path);
            if (!string.IsNullOrEmpty(key)) request.Headers.Add("Authorization", "Bearer " + key);
            if (method != "GET") request.Headers.Add("Idempotency-Key", idempotencyKey);
            if (body != null) request.Content = new ByteArrayContent(body);
            try
            {
                using var response = await http.SendAsync(request, cancel).ConfigureAwait(false);
                var answer = await response.Content.ReadAsByteArrayAsync().ConfigureAwait(false);
                return response.IsSuccessStatusCode ? answer : throw KbdException.Of((int)response.StatusCode, Encoding.UTF8.GetString(answer));
            }
            catch (Exception e) when (e is HttpRequestException or IOException or System.Net.WebException or OperationCanceledException)
            {
                cancel.ThrowIfCancellationRequested();
                throw new KbdException(0, "unreachable", $"{method} {url}{path}: {e.GetBaseException().Message}", null, e);
            }
        }
    }

    /// <summary>A refusal by the server, or a failure to reach it.</summary>
    public sealed class KbdException : Exception
    {
        /// <summary>The HTTP status, or 0 if there was no answer.</summary>
        public int Status { get; }
        /// <summary>The problem's lasting code, such as not_found or expired; or else unreachable or unreadable.</summary>
        public string Code { get; }
        /// <summary>A list of what is wrong, each with a location and a message.</summary>
        public Json Errors { get; }
        /// <summary>Whether the same call may work later.</summary>
        public bool IsTransient => Code == "unreachable" || Status is 429 or 502 or 503 or 504;
        internal bool WasRepeated; // An earlier attempt may have reached the server.

        internal KbdException(int status, string code, string message, Json errors = null, Exception cause = null) : base(message, cause) =>
            (Status, Code, Errors) = (status, code, errors ?? Json.List());

        internal static KbdException Of(int status, string body)
        {
            var problem = Json.Null;
            try { problem = Json.Parse(body); }
            catch (FormatException) { } // A proxy's page.
            if (problem["code"].IsNull) return new KbdException(status, "unreadable", $"status {status}: {body.Substring(0, Math.Min(body.Length, 200))}");
            var faults = problem["errors"].Select(fault => "\n" + (fault["location"].IsNull ? "" : fault["location"].Text + ": ") + fault["message"].Text);
            return new KbdException(status, problem["code"].Text, problem["detail"].Text + string.Concat(faults), problem["errors"]);
        }
    }

    /// <summary>
    /// A world that the game steps from its frame loop. It never blocks, and raises its events inside
    /// <see cref="Update"/>, so handlers may touch the scene. Use it from one thread.
    /// </summary>
    public sealed class KbdWorld
    {
        // What doesn't fit into a step waits for the next.
        const int MostCommands = 10000;
        const double MostSeconds = 10;

        readonly KbdClient client;
        readonly List<Json> queued = new List<Json>();
        readonly Dictionary<string, Json> positions = new Dictionary<string, Json>();
        readonly Queue<Action> untold = new Queue<Action>();
        double owed, sentSeconds;
        List<Json> sent;
        string sentKey;
        long? follows; // The tick that the step under way names.
        bool resent;
        Task<Json> flight;

        /// <summary>The world's id.</summary>
        public string Id { get; }
        /// <summary>The tick of the last answer.</summary>
        public long Tick { get; private set; }
        /// <summary>Whether a step awaits its answer.</summary>
        public bool IsBusy => flight != null;

        /// <summary>An event, in order.</summary>
        public event Action<Json> Happened;
        /// <summary>A command and its result, which has ok, and error if it was refused.</summary>
        public event Action<Json, Json> Answered;
        /// <summary>A step failed. After a transient failure the same step is sent again; after any other it is dropped. With no handler, Update throws.</summary>
        public event Action<KbdException> Failed;

        /// <summary>Takes hold of a world that the server has already.</summary>
        public KbdWorld(KbdClient client, string id) => (this.client, Id) = (client, id);

        /// <summary>Queues any command for the next step.</summary>
        public void Send(Json command)
        {
            QueuePositions(); // An actor has to be there before it is reported to have arrived.
            queued.Add(Json.Parse(command.ToString())); // What JSON can't hold throws here, at its cause.
        }

        /// <summary>Has the game carry out an actor's steps, or everyone's. A report may be so many seconds overdue.</summary>
        public void Delegate(string actor = null, double seconds = 30) => Send(new Json { ["type"] = "delegate", ["actor"] = actor, ["seconds"] = seconds });
        /// <summary>Reports that a step was carried out. A late or repeated report does no harm.</summary>
        public void Done(string step) => Send(new Json { ["type"] = "done", ["step"] = step });
        /// <summary>Reports that a step couldn't be carried out, so that its agent tries another way.</summary>
        public void Fail(string step, string message = null) => Send(new Json { ["type"] = "fail", ["step"] = step, ["message"] = message });
        /// <summary>Has an actor walk up to a target and act.</summary>
        public void Perform(string actor, string action, string target, string with = null) =>
            Send(new Json { ["type"] = "perform", ["actor"] = actor, ["action"] = action, ["target"] = target, ["with"] = with });
        /// <summary>Has an actor plan and act until a goal is met.</summary>
        public void Pursue(string actor, string goal) => Send(new Json { ["type"] = "pursue", ["actor"] = actor, ["goal"] = goal });
        /// <summary>Places an asset by its name, even one that the level has never had.</summary>
        public void Spawn(string id, string asset, double x, double y, double z) =>
            Send(new Json { ["type"] = "spawn", ["id"] = id, ["asset"] = asset, ["at"] = Json.List(x, y, z) });
        /// <summary>Gives a character another role: that of an asset, or else a class.</summary>
        public void Transform(string id, string asset = null, string className = null) =>
            Send(new Json { ["type"] = "transform", ["id"] = id, ["asset"] = asset, ["class"] = className });
        /// <summary>Gives one character a goal, or takes it away.</summary>
        public void SetGoal(string actor, string goal, bool has = true) =>
            Send(new Json { ["type"] = has ? "add_goal" : "remove_goal", ["actor"] = actor, ["goal"] = goal });
        /// <summary>Makes or ends a relation, such as owns.</summary>
        public void Relate(string id, string relation, string target, bool holds = true) =>
            Send(new Json { ["type"] = holds ? "relate" : "unrelate", ["id"] = id, ["relation"] = relation, ["target"] = target });
        /// <summary>Changes an attribute, such as allegiance.</summary>
        public void Set(string id, string attribute, Json value) =>
            Send(new Json { ["type"] = "set", ["id"] = id, ["attributes"] = new Json { [attribute] = value } });
        /// <summary>Says where the game has an instance. Positions go in a batch, and only the latest of each.</summary>
        public void Locate(string id, double x, double y, double z) => positions[id] = new Json { ["id"] = id, ["at"] = Json.List(x, y, z) };

        /// <summary>Call this each frame with the time that has passed. While a step is under way, time and commands gather for the next.</summary>
        public void Update(double seconds)
        {
            if (!(seconds >= 0) || double.IsInfinity(seconds)) throw new ArgumentOutOfRangeException(nameof(seconds));
            owed += seconds;
            if (flight is { IsCompleted: true }) Land();
            while (untold.Count > 0) untold.Dequeue()(); // A handler that throws loses no later event.
            if (flight != null) return;
            QueuePositions();
            if (owed == 0 && queued.Count == 0) return;
            sent = queued.GetRange(0, Math.Min(queued.Count, MostCommands));
            queued.RemoveRange(0, sent.Count);
            owed -= sentSeconds = Math.Min(owed, MostSeconds);
            (sentKey, resent) = (Guid.NewGuid().ToString("N"), false);
            Launch();
        }

        void Launch() => flight = client.StepAsync(Id, sentSeconds, sent, sentKey, afterTick: follows);

        void QueuePositions()
        {
            if (positions.Count > 0) queued.Add(new Json { ["type"] = "locate", ["positions"] = Json.ListOf(positions.Values) });
            positions.Clear();
        }

        void Land()
        {
            var landed = flight;
            flight = null;
            try
            {
                var answer = landed.GetAwaiter().GetResult();
                follows = Tick = (long)answer["tick"].Number;
                foreach (var tell in sent.Zip(answer["results"], (command, result) => (Action)(() => Answered?.Invoke(command, result)))) untold.Enqueue(tell);
                foreach (var happening in answer["events"]) untold.Enqueue(() => Happened?.Invoke(happening));
            }
            catch (KbdException e) when (follows != null && (e.Code == "stale" || e.Code == "expired" && !resent && !e.WasRepeated))
            {
                follows = null; // Somebody else has stepped or replaced the world, and this step is surely still to be applied.
                Launch();
            }
            catch (KbdException e)
            {
                if (resent = e.IsTransient) Launch();
                if (Failed == null) throw;
                Failed(e);
            }
        }
    }

    /// <summary>kbd as a child process, for a single-player game. It ends with the game, even after a crash.</summary>
    public sealed class KbdServer : IDisposable
    {
        readonly Process process;

        /// <summary>A client with the server's address and key.</summary>
        public KbdClient Client { get; }

        KbdServer(Process process, KbdClient client) => (this.process, Client) = (process, client);

        /// <param name="executable">The path of kbd, or kbd.exe.</param>
        /// <param name="arguments">More flags for kbd serve.</param>
        /// <param name="log">Gets each line of the server's log, on another thread.</param>
        public static async Task<KbdServer> StartAsync(string executable, string arguments = "", Action<string> log = null)
        {
            using var game = Process.GetCurrentProcess();
            var process = Process.Start(new ProcessStartInfo(executable, $"serve --child --parent {game.Id} {arguments}")
            {
                UseShellExecute = false, CreateNoWindow = true, RedirectStandardOutput = true, RedirectStandardError = true,
            });
            // The log has to be read, or the server would stop when the pipe is full.
            var lastLogged = Task.Run(async () =>
            {
                var last = "";
                for (string line; (line = await process.StandardError.ReadLineAsync().ConfigureAwait(false)) != null; last = line) log?.Invoke(line);
                return last;
            });
            var first = process.StandardOutput.ReadLineAsync();
            if (await Task.WhenAny(first, Task.Delay(TimeSpan.FromSeconds(30))).ConfigureAwait(false) == first && first.Result is string printed && printed.StartsWith("{"))
            {
                var address = Json.Parse(printed);
                return new KbdServer(process, new KbdClient(address["url"].Text, address["key"].Text));
            }
            End(process);
            throw new KbdException(0, "unreachable", $"{executable} didn't start: {await lastLogged.ConfigureAwait(false)}");
        }

        /// <summary>Ends the server, and its worlds with it.</summary>
        public void Dispose()
        {
            Client.Dispose();
            End(process);
        }

        static void End(Process process)
        {
            try { process.Kill(); }
            catch (Exception e) when (e is InvalidOperationException or System.ComponentModel.Win32Exception) { } // It has ended already.
        }
    }

    /// <summary>
    /// A JSON value. <c>new Json { ["type"] = "stop", ["actor"] = "ada" }</c> is an object, and <c>Json.List(1, 2, 3)</c> a list.
    /// What is missing reads as <see cref="Null"/>, whose Text is null, Number 0 and Bool false, and which has no items.
    /// </summary>
    public sealed class Json : IEnumerable<Json>
    {
        const int MostDepth = 200;

        // null, or a bool, double, string, List<Json> or Dictionary<string, Json>.
        readonly object value;

        /// <summary>JSON's null, and whatever is missing.</summary>
        public static readonly Json Null = new Json(null);

        /// <summary>Makes an empty object.</summary>
        public Json() => value = new Dictionary<string, Json>();
        Json(object value) => this.value = value;

        /// <summary>Makes a list.</summary>
        public static Json List(params Json[] items) => ListOf(items);
        /// <summary>Makes a list of a sequence's items.</summary>
        public static Json ListOf(IEnumerable<Json> items) => new Json(items.Select(item => item ?? Null).ToList());

        /// <summary>Makes a string, or null.</summary>
        public static implicit operator Json(string text) => new Json(text);
        /// <summary>Makes true or false.</summary>
        public static implicit operator Json(bool flag) => new Json(flag);
        /// <summary>Makes a number, which must be finite.</summary>
        public static implicit operator Json(double number) =>
            double.IsNaN(number) || double.IsInfinity(number) ? throw new ArgumentException("JSON has no " + number) : new Json(number);

        /// <summary>Whether this is null or missing.</summary>
        public bool IsNull => value == null;
        /// <summary>The string. Any other kind of value but null throws, as with Number and Bool.</summary>
        public string Text => (string)value;
        /// <summary>The number.</summary>
        public double Number => (double)(value ?? 0.0);
        /// <summary>True or false.</summary>
        public bool Bool => (bool)(value ?? false);
        /// <summary>How many items a list has, or fields an object.</summary>
        public int Count => (value as ICollection)?.Count ?? 0;
        /// <summary>The names of an object's fields.</summary>
        public IEnumerable<string> Keys => (value as Dictionary<string, Json>)?.Keys ?? Enumerable.Empty<string>();

        /// <summary>An item of a list.</summary>
        public Json this[int index] => value is List<Json> items && index >= 0 && index < items.Count ? items[index] : Null;

        /// <summary>A field of an object. Setting it to null leaves it out.</summary>
        public Json this[string name]
        {
            get => value is Dictionary<string, Json> fields && fields.TryGetValue(name, out var field) ? field : Null;
            set
            {
                var fields = this.value as Dictionary<string, Json> ?? throw new InvalidOperationException("only an object has fields");
                if (value == null || value.IsNull) fields.Remove(name);
                else fields[name] = value;
            }
        }

        /// <summary>The items of a list.</summary>
        public IEnumerator<Json> GetEnumerator() => (value as List<Json> ?? Enumerable.Empty<Json>()).GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>The value as JSON, whatever the player's culture.</summary>
        public override string ToString() => Write(new StringBuilder(), 0).ToString();

        StringBuilder Write(StringBuilder to, int depth)
        {
            if (depth > MostDepth) throw new InvalidOperationException("the value holds itself, or is nested too deep");
            var comma = "";
            switch (value)
            {
                case bool flag: return to.Append(flag ? "true" : "false");
                case double number: return to.Append(number.ToString("R", CultureInfo.InvariantCulture));
                case string text: return Quote(to, text);
                case List<Json> items:
                    to.Append('[');
                    foreach (var item in items) (_, comma) = (item.Write(to.Append(comma), depth + 1), ",");
                    return to.Append(']');
                case Dictionary<string, Json> fields:
                    to.Append('{');
                    foreach (var field in fields) (_, comma) = (field.Value.Write(Quote(to.Append(comma), field.Key).Append(':'), depth + 1), ",");
                    return to.Append('}');
                default: return to.Append("null");
            }
        }

        static StringBuilder Quote(StringBuilder to, string text)
        {
            to.Append('"');
            foreach (var c in text)
            {
                if (c < ' ') to.Append("\\u").Append(((int)c).ToString("x4"));
                else to.Append(c is '"' or '\\' ? "\\" : "").Append(c);
            }
            return to.Append('"');
        }

        /// <summary>Reads JSON nested up to 200 deep, or throws a FormatException.</summary>
        public static Json Parse(string text)
        {
            var reader = new Reader { Text = text };
            var parsed = reader.Value(0);
            return reader.AtEnd() ? parsed : throw reader.Expected("the end");
        }

        sealed class Reader
        {
            public string Text;
            int at;

            public FormatException Expected(string what) => new FormatException($"expected {what} at character {at + 1} of the JSON");

            public bool AtEnd()
            {
                while (at < Text.Length && Text[at] is ' ' or '\t' or '\r' or '\n') at++;
                return at == Text.Length;
            }

            bool Take(string token)
            {
                if (AtEnd() || string.CompareOrdinal(Text, at, token, 0, token.Length) != 0) return false;
                at += token.Length;
                return true;
            }

            // More tells whether a list or an object that has so many items goes on.
            bool More(string end, int count) => !Take(end) && (count == 0 || Take(",") ? true : throw Expected("a comma or " + end));

            public Json Value(int depth)
            {
                if (depth > MostDepth) throw Expected("less nesting");
                if (Take("\"")) return RestOfString();
                if (Take("true")) return true;
                if (Take("false")) return false;
                if (Take("null")) return Null;
                if (Take("["))
                {
                    var items = new List<Json>();
                    while (More("]", items.Count)) items.Add(Value(depth + 1));
                    return new Json(items);
                }
                if (Take("{"))
                {
                    var fields = new Dictionary<string, Json>();
                    while (More("}", fields.Count))
                    {
                        var name = Take("\"") ? RestOfString() : throw Expected("a name");
                        fields[name] = Take(":") ? Value(depth + 1) : throw Expected("a colon");
                    }
                    return new Json(fields);
                }
                var start = at;
                while (at < Text.Length && "0123456789+-.eE".IndexOf(Text[at]) >= 0) at++;
                var isNumber = double.TryParse(Text.Substring(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture, out var number);
                return isNumber && !double.IsInfinity(number) ? number : throw Expected("a value");
            }

            string RestOfString()
            {
                var text = new StringBuilder();
                for (var c = Next(); c != '"'; c = Next()) text.Append(c == '\\' ? Escaped() : c);
                return text.ToString();
            }

            char Next() => at < Text.Length ? Text[at++] : throw Expected("the end of the string");

            char Escaped()
            {
                var c = Next();
                if ("\"\\/bfnrt".IndexOf(c) is var i and >= 0) return "\"\\/\b\f\n\r\t"[i];
                var digits = c == 'u' ? new string(new[] { Next(), Next(), Next(), Next() }) : "";
                return ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out var code) ? (char)code : throw Expected("an escape");
            }
        }
    }
}
