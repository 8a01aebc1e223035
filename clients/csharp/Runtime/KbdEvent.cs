#nullable disable

namespace Kbd
{
    /// <summary>An event. kbd export code writes a class for each type, with its fields.</summary>
    public class KbdEvent
    {
        /// <summary>Wraps an event.</summary>
        public KbdEvent(Json json) => Json = json;

        /// <summary>The event as it came.</summary>
        public Json Json { get; }
        /// <summary>The tick in which it happened.</summary>
        public long Tick => (long)Json["tick"].Number;
        /// <summary>Its type, such as walking.</summary>
        public string Type => Json["type"].Text;
    }
}
