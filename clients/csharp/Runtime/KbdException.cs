#nullable disable
using System;
using System.Linq;

namespace Kbd
{
    /// <summary>A refusal by kbd, or a failure to reach it.</summary>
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

        /// <summary>Makes one for a transport of your own. With the code unreachable, the client tries again.</summary>
        public KbdException(int status, string code, string message, Json errors = null, Exception cause = null) : base(message, cause) =>
            (Status, Code, Errors) = (status, code, errors ?? Json.List());

        /// <summary>Reads a refusal.</summary>
        public static KbdException Of(int status, string body)
        {
            var problem = Json.Null;
            try { problem = Json.Parse(body); }
            catch (FormatException) { } // A proxy's page.
            if (problem["code"].IsNull) return new KbdException(status, "unreadable", $"status {status}: {body.Substring(0, Math.Min(body.Length, 200))}");
            var faults = problem["errors"].Select(fault => "\n" + (fault["location"].IsNull ? "" : fault["location"].Text + ": ") + fault["message"].Text);
            return new KbdException(status, problem["code"].Text, problem["detail"].Text + string.Concat(faults), problem["errors"]);
        }
    }
}
